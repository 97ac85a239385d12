import pytest

ARABIC = "كِتَابٌ|رَحِمَ|رَحْمَةٌ|كَتَبَ|مَدْرَسَةٌ|وَزِيرٌ|زِيرٌ|أمل|اسم|الشَّمْس|قَالَ|رَمَى|تحنَّنَ عليه|حاسوب محمول|مُعَلِّمٌ"
ENGLISH = "dog|mouse|run|ice|cream|ice cream|café|field mouse|mother-in-law|C|C++|%|zorb|leaf|big"


def words(senses):
    return [sense.word for sense in senses]


def read(dictionary, gloss):
    return [(choice.token, choice.word, choice.via) for choice in dictionary.explain(gloss, method="maxids")]


def test_arabic_is_found_however_it_is_spelled_or_inflected(dictionary):
    ar = dictionary(ARABIC.split("|"), "ar")
    expected = {
        "كِتَابٌ": ("كِتَابٌ", "exact"),
        "كتاب": ("كِتَابٌ", "spelling"),
        "كِتاب": ("كِتَابٌ", "spelling"),
        "كتـــاب": ("كِتَابٌ", "spelling"),
        "ﻛﺘﺎﺏ": ("كِتَابٌ", "spelling"),
        "کتاب\u200f": ("كِتَابٌ", "spelling"),
        "ا\u0654مل": ("أمل", "exact"),
        "أَمَلٌ": ("أمل", "spelling"),
        "ٱسم": ("اسم", "exact"),
        "وبالكتاب": ("كِتَابٌ", "clitic"),
        "ورحمه": ("رَحِمَ", "clitic"),
        "يكتبون": ("كَتَبَ", "inflection"),
        "وسيكتبونها": ("كَتَبَ", "clitic"),
        "مدرستها": ("مَدْرَسَةٌ", "clitic"),
        "المعلمات": ("مُعَلِّمٌ", "clitic"),
        "معلمون": ("مُعَلِّمٌ", "inflection"),
        "للشمس": ("الشَّمْس", "clitic"),
        "يقول": ("قَالَ", "inflection"),
        "يرمون": ("رَمَى", "inflection"),
        "تحنن": ("تحنَّنَ عليه", "head"),
        "الحاسوب المحمول": ("حاسوب محمول", "inflection"),
    }
    assert {typed: [(s.word, s.via) for s in ar.lookup(typed)][:1] for typed in expected} == {
        typed: [found] for typed, found in expected.items()
    }
    assert words(ar.lookup("وزير")) == ["وَزِيرٌ", "زِيرٌ"]
    assert ar.lookup("قمر") == []


def test_english_is_found_however_it_is_spelled_or_inflected(dictionary):
    en = dictionary([*ENGLISH.split("|"), {"word": "give up", "pos": "v", "gloss": "stop trying"}])
    expected = {
        "Dogs": ["dog"],
        "mice": ["mouse"],
        "ran": ["run"],
        "ice creams": ["ice cream"],
        "dog’s": ["dog"],
        "CAFE\u0301": ["café"],
        "field mice": ["field mouse"],
        "mothers in law": ["mother-in-law"],
        "gave up": ["give up"],
        "leaves": ["leaf"],
        "bigger": ["big"],
        "zorbs": ["zorb"],
        "C++": ["C++"],
        "%": ["%"],
        "?": [],
        "": [],
    }
    assert {typed: words(en.lookup(typed)) for typed in expected} == expected


def test_arabic_words_are_neither_split_nor_stopped_by_their_looks(dictionary):
    ar = dictionary("أُمّ حَرٌّ لُبٌّ سُمٌّ يَدٌ ماء جزء مِصْر مُعَلِّم قَلَمٌ قَالَ".split(), "ar")
    found = {
        **dict.fromkeys(["الأم", "أمه"], "أُمّ"),
        **dict.fromkeys(["يده", "يديه"], "يَدٌ"),
        **dict.fromkeys(["ماؤها", "مائه"], "ماء"),
        **{"جزئه": "جزء", "المصريون": "مِصْر", "معلمتها": "مُعَلِّم", "أقلام": "قَلَمٌ", "قيل": "قَالَ"},
        **dict.fromkeys(["بحر", "سحر", "كلب", "سمك", "المعنى", "واحد"]),
    }
    assert {token: word for token, word, via in read(ar, " ".join(found)) if via != "stop"} == found
    assert {via for _, _, via in read(ar, "والتي منها بينهما")} == {"stop"}


def test_symbols_and_accents_tell_gloss_words_apart(dictionary):
    assert [word for _, word, _ in read(dictionary(["C", "C++", "C#"]), "C++, C# or C")] == [
        "C++",
        "C#",
        None,
        "C",
    ]
    assert read(dictionary(["ano", "año"], "es", "es"), "años") == [("años", "año", "inflection")]


def test_the_spelling_that_agrees_comes_first(dictionary):
    ar = dictionary(["عِلْم", "عَلِمَ", "علم", "عَلَم", "مُعَلَّم", "مُعَلِّم"], "ar")
    assert words(ar.lookup("عَلَم"))[:2] == ["عَلَم", "علم"]
    assert words(ar.lookup("والعِلْم"))[0] == "عِلْم"
    for shadda_and_kasra in ("\u0651\u0650", "\u0650\u0651"):
        assert words(ar.lookup(f"معل{shadda_and_kasra}م"))[0] == "مُعَلِّم"
    assert read(ar, "عَلَمٌ علم") == [("عَلَمٌ", "عَلَم", "spelling"), ("علم", "علم", "exact")]


def test_french_elision_ligatures_and_accents(dictionary):
    fr = dictionary(["œuvre", "une", "créance", "pêche", "péché"], "fr")
    expected = {"l'œuvre": "œuvre", "d’une": "une", "oeuvre": "œuvre", "creance": "créance", "péché": "péché"}
    assert {typed: words(fr.lookup(typed))[0] for typed in expected} == expected


def test_the_longest_phrase_wins_but_not_across_a_comma(dictionary):
    en = dictionary(["ice", "cream", "ice cream", "cream soda float", "soda", "of a"])
    assert read(en, "Ice creams of a zzz") == [
        ("Ice creams", "ice cream", "inflection"),
        ("of", None, "stop"),
        ("a", None, "stop"),
        ("zzz", None, None),
    ]
    assert [word for _, word, _ in read(en, "ice cream soda float")] == ["ice", "cream soda float"]
    assert [word for _, word, _ in read(en, "ice, cream")] == ["ice", "cream"]


def test_a_phrase_is_found_behind_a_prefix(dictionary):
    ar = dictionary(["بيت", "بيت المقدس"], "ar")
    assert read(ar, "وفي \u200f وببيت المقدس") == [
        ("وفي", None, "stop"),
        ("وببيت المقدس", "بيت المقدس", "clitic"),
    ]


def test_a_one_word_gloss_is_a_synonym_of_its_own_sense_only(dictionary):
    senses = [{"word": "begin", "gloss": "Commence."}, {"word": "begin", "gloss": "come to be"}]
    assert [(s.gloss, s.via) for s in dictionary(senses).lookup("commence")] == [("Commence.", "synonym")]


@pytest.mark.parametrize("vector", [{}, {"v": [0.0, 0.0]}])
def test_a_sense_without_a_direction_hides_no_other(dictionary, vector):
    en = dictionary(["ice", "cream", {"word": "ice cream", "gloss": "a cold dessert", **vector}])
    assert [word for _, word, _ in read(en, "ice cream")] == ["ice", "cream"]
    assert words(en.lookup("ice cream")) == ["ice cream"]


def test_an_acronym_is_no_stop_word_unless_the_gloss_is_all_capitals(dictionary, db):
    en = dictionary(["IT", "Us", "help"])
    expected = {
        "IT will help US do it": [("IT", "exact"), (None, "stop"), ("help", "exact"), *[(None, "stop")] * 3],
        "HELP IT": [("help", "spelling"), (None, "stop")],
    }
    for gloss, found in expected.items():
        assert [choice[1:] for choice in read(en, gloss)] == found
        assert db.sql("select word, via from gloss_words('d', %s)", [gloss]) == found
    assert (en.predict(list(expected), method="maxids")[1] == en.predict("help", method="maxids")).all()


def test_several_words_are_looked_up_at_once(dictionary):
    en = dictionary(ENGLISH.split("|"))
    found = en.lookup(["mice", "zzz", "dog's", "mice", "%"])
    assert list(map(words, found)) == [["mouse"], [], ["dog"], ["mouse"], ["%"]]


def test_a_lookup_sees_what_another_handle_has_just_done(dictionary, db):
    en = dictionary(["dog"])
    assert en.lookup("cats") == []
    db.drop("d")
    again = dictionary(["mouse"])
    again.add("cat", "a pet")
    assert words(en.lookup("cats")) == ["cat"]
    again.remove(en.lookup("cat")[0])
    assert en.lookup("cats") == []


def test_a_handle_that_keeps_looking_up_answers_alike_from_its_copy_until_an_edit(dictionary, db):
    records = [{"word": word, "gloss": f"sense {place}"} for place, word in enumerate(ENGLISH.split("|"))]
    en = dictionary([*records, {"word": "dog", "pos": "verb", "gloss": "to follow,\nwith كلب"}])
    asked = [*ENGLISH.split("|"), "mice", "zzz", "dog's", "DOGS", ""]
    first = en.lookup(asked * 100)[: len(asked)]
    en.lookup(asked * 100)
    db.sql("alter table lexicon.wordform rename to away")
    assert list(map(en.lookup, asked)) == first
    db.sql("alter table lexicon.away rename to wordform")
    db["d"].add("zzz", "a snore")
    assert words(en.lookup("zzz")) == ["zzz"]


def test_a_short_acronym_has_a_plural_unless_that_is_a_word(dictionary):
    acronyms = dictionary(["PO", "ID", "GA"])
    assert list(map(words, acronyms.lookup(["POs", "IDs", "gas"]))) == [["PO"], ["ID"], []]
