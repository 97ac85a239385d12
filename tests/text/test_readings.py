"""All the readings of a word, in their order."""

import pytest

from lexicon.records import Entry, Headword
from lexicon.text.aliases import wordforms
from lexicon.text.languages import language
from lexicon.text.lemmas import listed_forms
from lexicon.text.matching import Analyser, Hit


def words(senses):
    return list(dict.fromkeys(sense.word for sense in senses))


def tagged(**by_pos):
    return [
        {"word": word, "pos": pos, "gloss": f"the {pos} {place}", "v": [1.0, len(pos) + place / 7]}
        for pos, text in by_pos.items()
        for place, word in enumerate(text.split("|"))
    ]


def test_an_inflection_belongs_to_a_part_of_speech(dictionary):
    en = dictionary(tagged(noun="Be|WA|HA|run|go|flies|fly|means", verb="be|have|run|go|fly|mean"))
    for typed, verb in {"was": "be", "has": "have", "ran": "run", "went": "go"}.items():
        found = [(sense.word, sense.pos) for sense in en.lookup(typed)]
        assert found[0] == (verb, "verb")
        assert not {("Be", "noun"), (verb, "noun")} & set(found)
    candidates = [{(s.word, s.pos) for s in c.senses} for c in en.explain("flies means", method="maxids")]
    assert candidates == [
        {("flies", "noun"), ("fly", "noun"), ("fly", "verb")},
        {("means", "noun"), ("mean", "verb")},
    ]


def test_senses_come_in_the_order_of_their_use(dictionary):
    uses = [("noun", 18, 1), ("noun", 2, 2), ("verb", 106, 1), ("verb", 9, 2)]
    en = dictionary(
        [
            {"id": count, "word": "run", "pos": pos, "gloss": "to go on"}
            | {"headwords": [{"word": "run", "frequency": count, "order": order}]}
            for pos, count, order in uses
        ]
    )
    assert [sense.id for sense in en.lookup("run")] == ["106", "18", "9", "2"]


def test_a_headword_is_found_by_its_name(dictionary):
    headwords = "Annual Percentage Rate (APR)|bond (finance)|mole¹|pen (1)|colo(u)r|Containers|e-mail|U.K."
    en = dictionary([*headwords.split("|"), "data base", "gar·den", "u", "website", "C", "C#", ".NET", "net"])
    expected = {
        **dict.fromkeys(["annual percentage rates", "APR"], "Annual Percentage Rate (APR)"),
        **dict.fromkeys(["color", "colour"], "colo(u)r"),
        **{"bonds": "bond (finance)", "mole": "mole¹", "pen": "pen (1)", "container": "Containers"},
        **{
            "emails": "e-mail",
            "UK": "U.K.",
            "database": "data base",
            "garden": "gar·den",
            "web site": "website",
        },
        **{word: word for word in ("C", "C#", ".NET", "net")},
    }
    assert {typed: words(en.lookup(typed)) for typed in expected} == {t: [w] for t, w in expected.items()}
    assert en.lookup(["US", "finance", "C++"]) == [[], [], []]
    read = en.explain(".NET in the U.K. is a net; the data base's C#", method="maxids")
    assert [choice.word for choice in read if choice.word] == [".NET", "U.K.", "net", "data base", "C#"]


ARABIC = tagged(
    noun="زَوْجٌ|زَوْجَةٌ|شِرْكٌ|شَرِكَةٌ|إِصَابَةٌ|يَوْمٌ|يَوْمِيٌّ|سَاكِنٌ|تَمْرِينٌ|فَنٌّ|أُمَّةٌ|الغدة الكظرية|خَشَبٌ 2|مكتب|مكتبة"
    "|كِتَابٌ|قَاضٍ|مِفْتَاحٌ|رِسَالَةٌ|صَحْرَاءُ|مُسْتَشْفًى|دِمَشْق",
    verb="أَصَابَ|كَانَ|وَضَعَ|رَأَى|دَعَا|كَتَبَ|مَدَّ|اِسْتَمَرَّ|سَأَلَ|أَكَلَ|جَاءَ|نَسِيَ|اِخْتَارَ|اِسْتَقَامَ|آمَنَ|قَاتَلَ|اِتَّفَقَ",
)


def test_arabic_words_have_their_lemma_first_and_the_others_after_it(dictionary):
    ar = dictionary(ARABIC, "ar")
    assert list(map(words, ar.lookup(["وزوجته", "شركته", "إصابتها", "يوميا", "مكتبه"]))) == [
        ["زَوْجَةٌ", "زَوْجٌ"],
        ["شَرِكَةٌ", "شِرْكٌ"],
        ["إِصَابَةٌ", "أَصَابَ"],
        ["يَوْمِيٌّ", "يَوْمٌ"],
        ["مكتب", "مكتبة"],
    ]
    forms = {
        "كَانَ": "سيكون كنا يكن كانوا",
        "وَضَعَ": "سيضع يوضع وضعناها",
        "رَأَى": "ونرى يرون رأت رأينا يراها",
        "دَعَا": "ودعا يدعون دعت دعونا دعي",
        "مَدَّ": "مددنا يمدون",
        "اِسْتَمَرَّ": "استمررنا ستستمر",
        "سَأَلَ": "يسألون سئل سل",
        "أَكَلَ": "يؤكل يأكلون كلوا",
        "جَاءَ": "جئنا يجيء جاؤوا",
        "نَسِيَ": "ينسى نسوا ينساها",
        "اِخْتَارَ": "اخترنا اختير يختارون",
        "اِسْتَقَامَ": "يستقيم استقمنا",
        "آمَنَ": "يؤمنون",
        "قَاتَلَ": "قوتل",
        "اِتَّفَقَ": "يتفقان",
        "سَاكِنٌ": "السكان",
        "تَمْرِينٌ": "التمارين",
        "فَنٌّ": "لفنون",
        "أُمَّةٌ": "الأمم",
        "مِفْتَاحٌ": "وبمفاتيحهم",
        "رِسَالَةٌ": "الرسائل رسالتان",
        "قَاضٍ": "القاضي",
        "صَحْرَاءُ": "صحراوات",
        "مُسْتَشْفًى": "المستشفيات مستشفاها",
        "دِمَشْق": "الدمشقيون",
        "كِتَابٌ": "كِتَٰب ٱلْكِتَٰبُ",
        "خَشَبٌ 2": "خشب",
    }
    expected = {form: [lemma] for lemma, text in forms.items() for form in text.split()}
    expected["غدة كظرية"] = ["الغدة الكظرية"]
    assert {form: words(ar.lookup(form))[:1] for form in expected} == expected
    assert ar.lookup(["اليضع", "الكتابها"]) == [[], []]  # affixes that do not go together


def test_an_arabic_phrase_is_found_in_its_inflected_forms(dictionary):
    forms = {
        "حساب جارٍ": ["الحساب الجاري", "وللحساب الجاري", "حسابات جارية", "بالحسابات الجارية"],
        "الغدة الكظرية": ["الغدد الكظرية", "غدد كظرية"],
        "رجل أعمال": ["لرجال الأعمال", "رجلا أعمال", "لرجلي الأعمال"],
        "محطة توليد الكهرباء": ["محطات توليد الكهرباء", "بمحطتي توليد الكهرباء"],
        "قرص صلب": ["قرصان صلبان", "وبالقرصين الصلبين"],
        "الضربة القاضية": ["ضربتين قاضيتين", "الضربتان القاضيتان"],
        "محاسب قانوني": ["المحاسبون القانونيون", "لمحاسبين قانونيين"],
        "مالك الأرض": ["مالكو الأرض", "لمالكي الأرض"],
        "العاملون المؤقتون": ["للعاملين المؤقتين"],
        "اِمْتَنَعَ عن التصويت": ["امتنعت عن التصويت", "وسيمتنعون عن التصويت", "امتنعوا عن التصويت"],
        "يدعو إلى": ["دعت إلى", "دعونا إلى", "يدعون إلى"],
    }
    ar = dictionary(list(forms), "ar")
    for phrase, typed in forms.items():
        assert list(map(words, ar.lookup(typed))) == [[phrase]] * len(typed)
        mentions = ar.annotate("، ثم ".join(typed), encoder="none")
        assert [(mention.text, mention.word) for mention in mentions] == [(text, phrase) for text in typed]


def test_a_noun_that_is_cited_with_its_article_is_as_near_as_one_without(dictionary):
    ar = dictionary("كتاب الكتاب ماء الماء المياه مستشفى المستشفيات معلم المعلمون الله له".split(), "ar")
    firsts = {"وبالكتاب": "الكتاب", "للماء": "الماء", "وكتاب": "كتاب", "كتابها": "كتاب"}
    firsts |= {"مياه": "المياه", "مستشفيات": "المستشفيات", "المعلمين": "المعلمون", "وله": "له"}
    assert {typed: ar.lookup(typed)[0].word for typed in firsts} == firsts


def test_arabic_is_found_as_people_spell_it(dictionary, db):
    ar = dictionary(["الله", "لغة", "بالغ", "شيء", "بطيء", "مبتدئ", "شؤون", "الهرج والمرج"], "ar")
    found = {"لله": "الله", "وَلِلَّهِ": "الله", "للغة": "لغة", "و اللغة": "لغة", "الـ لغة": "لغة"}
    found |= {"شئ": "شيء", "الشيئ": "شيء", "بطئٌ": "بطيء", "مبتديء": "مبتدئ", "الشئون": "شؤون"}
    found |= {"الهرج و المرج": "الهرج والمرج"}
    for typed, word in found.items():
        assert words(ar.lookup(typed)) == [word], typed
        assert db.sql("select word from lookup('d', %s)", [typed]) == [(word,)], typed


def test_a_near_spelling_may_have_an_article_or_lack_it(dictionary):
    ar = dictionary(["المدرسة", "ضابط", "القمر"], "ar")
    assert list(map(ar.suggest, ["مدرصة", "الظابط", "نهر"])) == [["المدرسة"], ["ضابط"], []]


def test_german_is_looked_up_with_an_article_or_a_parted_verb(dictionary, db):
    de = dictionary(tagged(noun="Haus|Tisch", verb="aufstehen|anrufen|stehen|umarmen"), "de")
    found = {"das Haus": ["Haus"], "Den Häusern": ["Haus"], "steht auf": ["aufstehen"]}
    found |= {"rief an": ["anrufen"], "arme um": [], "Hadas us": []}
    for typed, expected in found.items():
        assert words(de.lookup(typed)) == expected, typed
        assert db.sql("select word from lookup('d', %s)", [typed]) == [(word,) for word in expected], typed
    mentions = de.annotate("Es steht auf dem Tisch.", encoder="none", min_score=0)
    assert [mention.word for mention in mentions] == ["stehen", "Tisch"]


def test_an_untagged_verb_may_be_cited_in_either_tense(dictionary):
    ar = dictionary(["يستطيع", "يكتب", "أخذ"], "ar")
    firsts = {"استطاعوا": "يستطيع", "نستطع": "يستطيع", "كتبت": "يكتب", "خذ": "أخذ", "فخذوها": "أخذ"}
    assert {typed: words(ar.lookup(typed)) for typed in firsts} == {t: [w] for t, w in firsts.items()}
    assert list(map(words, ar.lookup(["طوع", "كتب"], root=True))) == [["يستطيع"], ["يكتب"]]


def test_a_word_that_is_typed_for_its_root_is_told_the_root(dictionary, cli):
    dictionary(["مكتبة"], "ar")
    assert cli("lookup", "المكتبات", "--root").stderr.endswith("As a word, it has the root: كتب\n")


def test_a_given_root_with_a_hamza_is_found_as_written_and_is_no_other_root(db):
    ar = db.import_records([{"word": "بَائِس", "gloss": "فقير", "root": "بؤس"}], "ar", lang="ar")
    assert [sense.via for sense in ar.lookup("بؤس")] == ["root"]
    assert list(map(words, ar.lookup(["بءس", "بوس"], root=True))) == [["بَائِس"], []]
    assert db.sql("select root, derived from roots") == [("بؤس", False)]


def test_a_table_gives_plurals_and_roots_and_the_rest_are_derived(db, tmp_path):
    rows = "الكلمة,الجذر,الجمع,المعنى\nاِمْرَأَةٌ,م ر ء,نِسَاءٌ;نِسْوَةٌ,أ\nكَتَبَ,كتب,,ب\nمَكْتَبَةٌ,,,ج\nاِمْتِدَادٌ,,,د\n"
    (path := tmp_path / "words.csv").write_text(rows, encoding="utf-8")
    ar = db.import_file(path, name="d", lang="ar")
    assert words(ar.lookup("وللنساء")) == words(ar.lookup("مرأ", root=True)) == ["اِمْرَأَةٌ"]
    for root in ("كتب", "ك ت ب", "ك-ت-ب"):
        assert [(s.word, s.via) for s in ar.lookup(root, root=True)] == [
            ("كَتَبَ", "root"),
            ("مَكْتَبَةٌ", "derived root"),
        ]
    assert list(map(words, ar.lookup(["مد", "قمر", ""], root=True))) == [["اِمْتِدَادٌ"], [], []]
    assert set(db.sql("select root, derived from roots")) == {
        ("م ر ء", False),
        ("كتب", False),
        ("كتب", True),
        ("مدد", True),
    }
    assert set(db.sql("select alias from aliases where not guessed")) == {
        ("نِسَاءٌ",),
        ("نِسْوَةٌ",),
        ("م ر ء",),
        ("كتب",),
    }
    assert db.sql("select guessed from aliases where alias = 'مَكَاتِب' or alias = 'مكاتب'") == [(True,)]


@pytest.mark.parametrize(
    ("root", "family"),
    {
        "كلم": "متكلم تكلم",
        "قول": "قال",
        "رود": "أراد",
        "علم": "مُعَلِّمٌ تَعْلِيمٌ اِسْتَعْلَمَ عَالَمِيٌّ",
        "قوم": "قَامَ اِسْتِقَامَةٌ مُقَاوَمَةٌ",
        "بيع": "بَاعَ بَائِعٌ",
        "وصل": "اِتَّصَلَ صِلَةٌ اتصل متصل",
        "ءمن": "آمَنَ إِيمَانٌ",
        "رمي": "رَمَى اِرْتَمَى",
        "ضرب": "اِضْطِرَابٌ",
        "دحرج": "تَدَحْرَجَ",
        "سلق": "يتسلّق",
        "يقن": "يقين",
    }.items(),
)
def test_roots_are_derived_from_patterns(root, family):
    assert {language("ar").root(word, None) for word in family.split()} == {root}


@pytest.mark.parametrize(
    ("lang", "headwords", "firsts"),
    [
        ("tr", "kıl kil", {"KİL": "kil", "KIL": "kıl"}),
        ("ur", "پہل پھل", {"پھل": "پھل"}),
        ("vi", "khoa khóa", {"khoá": "khóa"}),
        ("de", "Käse Bär", {"Kaese": "Käse", "Bären": "Bär"}),
        ("fa", "دانش\u200cآموز نامه", {"دانش آموز": "دانش\u200cآموز", "نامۀ": "نامه"}),
        ("he", "ג׳ירפה", {"ג'ירפה": "ג׳ירפה"}),
        ("sw", "soma pika kitabu", {"anasoma": "soma", "tulikipika": "pika", "vitabu": "kitabu"}),
    ],
)
def test_the_word_that_a_reader_means_comes_first(dictionary, db, lang, headwords, firsts):
    found = dictionary(headwords.split(), lang)
    assert {typed: found.lookup(typed)[0].word for typed in firsts} == firsts
    assert db.sql("select count(*) from wordform")[0][0] <= 90 * len(headwords.split())


def test_a_large_paradigm_is_stored_in_few_rows_and_still_found():
    turkish, forms = language("tr"), listed_forms("gel", "tr")
    ways = [way for way, _, _ in wordforms(Entry("to come", (Headword("gel"),)), turkish)]
    hits = [Hit(*way[:4], 1, 0, 1, *way[4:]) for way in ways]
    analyser = Analyser(turkish, lambda keys, *_: [hit for hit in hits if hit.key in keys])
    assert len(ways) < 90 < len(forms)
    assert [word.token for word in analyser.words([*forms, "gemi"]) if not word.readings] == ["gemi"]


def test_text_without_spaces_is_cut_at_the_headwords(dictionary, db):
    found = dictionary("北京 北京大学 大学 学生 น้ำ น้ำแข็ง".split(), "zh")
    gloss, expected = (
        "北京大学的学生用Python，น้ำแข็งน้ำ",
        ["北京大学", "的", "学生", "用", "Python", "น้ำแข็ง", "น้ำ"],
    )
    assert [choice.token for choice in found.explain(gloss, method="maxids")] == expected
    assert [token for (token,) in db.sql("select token from gloss_words('d', %s)", [gloss])] == expected


def test_prediction_takes_an_unknown_word_for_one_of_its_family_at_half_the_weight(dictionary):
    en = dictionary(["quick", "river"])
    read = [
        (choice.word, choice.via, choice.weight) for choice in en.explain("quickly river", method="maxids")
    ]
    assert read == [("quick", "derivation", pytest.approx(1 / 3)), ("river", "exact", pytest.approx(2 / 3))]
    assert en.lookup("quickly") == []


@pytest.mark.parametrize("word", ["بؽ", "ؽؽ", "ؽؽّ"])
def test_a_word_with_letters_that_arabic_lacks_is_not_conjugated(word):
    ways = wordforms(Entry("a word", (Headword(word),), pos="verb"), language("ar"))
    assert {form for (_, _, form, via, _, _), _, _ in ways if via != "root"} == {word}
