import json

import pytest

from lexicon import InputError

SOUND = [
    {"id": "cat", "word": "cat", "gloss": "a small pet that purrs; see also kitten and dogs"},
    {"word": "kitten", "gloss": "a young cat", "relations": [{"kind": "hypernym", "target": "cat"}]},
    {"word": "dog", "gloss": "dog: an animal that barks. See Dog Breeds, or see page 4."},
    {"word": ["twelve", "12"], "gloss": "a dozen"},
    {"word": "water", "pos": "noun", "gloss": "a clear liquid"},
    {"word": "water", "pos": "verb", "gloss": "give water to"},
    {"word": "spot", "pos": "verb", "gloss": "see briefly"},
    {"word": "pod", "gloss": 'A pod is a group of whales, as in "a pod swam by".'},
    {"word": "Dane", "gloss": "a native or inhabitant of the northern kingdom of Denmark"},
    {"word": "Swede", "gloss": "a native or inhabitant of the northern kingdom of Sweden"},
    {"word": "ascent", "gloss": "a slow steady journey on foot up a steep mountain path"},
    {"word": "descent", "gloss": "a slow steady journey on foot down a steep mountain path"},
    {"word": "مُدَرِّسٌ", "gloss": "معلم"},
]
BOAT = "a light narrow boat that is moved with a paddle"
PLANTED = {
    "no-headword": (True, [{"gloss": "lost"}]),
    "no-gloss": (True, [{"word": "awl", "gloss": " TBD. "}]),
    "doubled-mark": (True, [{"word": "كَِتَاب", "gloss": "صحف"}]),
    "duplicate": (True, [{"word": "axe", "gloss": "It chops."}, {"word": "axe", "gloss": "it chops"}]),
    "broken-relation": (True, [{"word": "a", "gloss": "x", "relations": [{"kind": "also", "target": "no"}]}]),
    "broken-reference": (True, [{"word": "puss", "gloss": "See moggy."}]),
    "broken-reference in Arabic": (True, [{"word": "هر", "gloss": "اُنْظُرْ: سِنَّوْر"}]),
    "broken-reference beside a definition": (
        False,
        [{"word": "tom", "gloss": "a male cat (see cat, moggy)"}],
    ),
    "number-headword": (False, [{"word": "17", "gloss": "a saw"}]),
    "shared-gloss": (False, [{"word": word, "gloss": BOAT} for word in ("canoe", "kayak")]),
    "near-duplicate": (
        False,
        [{"word": "canoe", "gloss": g} for g in (BOAT, BOAT.replace("moved", "driven"))],
    ),
    "near-duplicate of another word": (
        False,
        [
            {"word": "canoe", "gloss": BOAT},
            {"word": "kayak", "gloss": "light, narrow boats moved by wooden paddles"},
        ],
    ),
    "uses-own-word": (False, [{"word": "mouse", "gloss": "one of the mice"}]),
    "uses-own-word as a phrase": (False, [{"word": "ice cream", "gloss": "sweet ice creams"}]),
    "circle": (
        False,
        [{"word": a, "gloss": f"very {b}"} for a, b in [("big", "huge"), ("huge", "vast"), ("vast", "big")]],
    ),
    "undefined-word": (False, [{"word": w, "gloss": f"a gizmo for {g}"} for w, g in ["ab", "cd", "ef"]]),
}


def test_each_planted_fault_is_found_and_nothing_else(dictionary):
    assert dictionary(SOUND).check() == []
    for number, (name, (is_error, records)) in enumerate(PLANTED.items()):
        planted = [record | {"id": f"new.{at}"} for at, record in enumerate(records)]
        [finding] = dictionary(SOUND + planted, name=f"d{number}").check()
        assert (finding.kind, finding.is_error) == (name.split()[0], is_error), name
        if name == "undefined-word":
            assert (finding.id, finding.word) == (None, "gizmo")
        else:
            sense = planted[0 if name == "circle" else -1]
            assert (finding.id, finding.word) == (sense["id"], sense.get("word", "")), name


def kind_of(target):
    return {"relations": [{"kind": "hypernym", "target": target}]}


def test_what_an_editor_meant_is_no_near_duplicate_and_no_own_word(dictionary):
    coin, plate = "the basic unit of money and trade in {}", "a curved steel armour plate that guards the {}"
    senses = [
        *(
            {"id": word, "word": word, "gloss": gloss}
            for word, gloss in [("act", "a deed"), ("sum", "a total")]
        ),
        *({"word": [f"{at} rupee", "rupee"], "gloss": coin.format(at)} for at in ("india", "Nepal")),
        {"word": "Hibbing", "gloss": "a small mining town near the great lakes"},
        {"word": "Eveleth", "gloss": "a small old mining town near the great lakes"},
        {"word": "cuisse", "gloss": plate.format("thigh"), **kind_of("sum")},
        {"word": "tuille", "gloss": plate.format("hip and thigh"), **kind_of("sum")},
        {"word": "count", "gloss": "the number of red cells in a sample", **kind_of("sum")},
        {"word": "count", "gloss": "finding the number of red cells in a sample", **kind_of("act")},
        {"word": "Armagnac", "gloss": "brandy from Armagnac"},
        {"word": "tonnage", "gloss": "a tax on ships; set by their tonnage"},
        {"word": "mutable", "gloss": "Mutable objects in a program can change."},
        {"word": "nova", "gloss": "a sudden vast bright stellar blast in which the nova outshines all"},
        {"word": "تَمَّارٌ", "gloss": "بائِعُ التَّمْرِ"},
        {"word": "تَعِبٌ", "gloss": "أَصَابَهُ التَّعَبُ"},
    ]
    kinds = ["near-duplicate", "uses-own-word"]
    assert dictionary(senses[:-2]).check(kinds) == []
    assert dictionary(senses[-2:], name="ar", lang="ar").check(kinds) == []


def test_a_reference_is_read_by_the_headwords_that_it_names(dictionary):
    words = ["salt and pepper", "cats vs. dogs", "J. Doe", "owl", "like a bat"]
    glosses = {
        "spice": "a flavouring. See owl, salt and pepper, jack-in-box, moggy.",
        "feud": "See cats vs. dogs.",
        "nobody": "a stranger; see J. Doe, compare owl, see also puss.",
        "hoot": "a cry (see esp. owl)",
        "seer": "They dared not\nSee better than their master.",
        "bat": "See like a bat.",
        "loop": "See loop.",
    }
    senses = [{"word": word, "gloss": f"thing {at}"} for at, word in enumerate(words)]
    senses += [{"word": word, "gloss": gloss} for word, gloss in glosses.items()]
    found = dictionary(senses).check(["broken-reference", "uses-own-word"])
    named = [(each.word, each.message.split('"')[1]) for each in found]
    assert named == [("spice", "jack-in-box"), ("spice", "moggy"), ("nobody", "puss"), ("loop", "loop")]


def test_names_labels_and_synonyms_are_no_faults(dictionary):
    glosses = {
        "Acme": "the makers of Rocket",
        "Rocket": "a product from Acme",
        "Sun": "Sun Systems",
        "VDU": "screen",
        "CRT": "screen",
        "screen": "what shows a picture",
        "music": "<music> ordered sound",
        "even": "A number is even if two divides it.",
        "char": "/char/ a letter",
    }
    assert dictionary([{"word": word, "gloss": gloss} for word, gloss in glosses.items()]).check() == []
    translated = [{"word": word, "gloss": "الدردشة"} for word in ("chat", "chitchat")]
    assert dictionary(translated, name="few", lang="en").check() == []
    misread = [{"word": f"w{n}", "gloss": "اسم"} for n in range(30)]
    assert [each.kind for each in dictionary(misread, name="many", lang="en").check()] == ["shared-gloss"]


def test_a_dictionary_of_one_field_has_one_finding_for_everyday_words(dictionary):
    everyday = [f"{a}{b}ble" for a in "bdfgl" for b in "aeiouy"]
    senses = [{"word": f"t{n}", "gloss": " ".join([*everyday, f"x{n}"])} for n in range(3)]
    [finding] = dictionary(senses).check("undefined-word")
    assert "one field" in finding.message and "bable (3)" in finding.message


def test_a_finding_quotes_words_as_they_are_written(dictionary):
    reel = "آلة صغيرة يُلَفُّ عليها الغزل"
    senses = [
        {"word": ["مُقْتَرَحٌ", "رَأْيٌ"], "gloss": "رَأْيٌ يقدمه خبير"},
        {"word": "هر", "gloss": "اُنْظُرْ: سِنَّوْر"},
        *({"word": "مسلكة", "gloss": gloss} for gloss in (reel, f"{reel} أو الأَسْلاك")),
    ]
    reference, duplicate, own = dictionary(senses, lang="ar").check()
    assert 'refers to "سِنَّوْر"' in reference.message
    assert duplicate.message.endswith('They differ in "الأَسْلاك".')
    assert own.word == "رَأْيٌ" and 'own word, "رَأْيٌ"' in own.message


def test_many_senses_with_one_gloss_are_one_finding(dictionary):
    terms = dictionary([{"word": f"w{n}", "gloss": "noun"} for n in range(300)])
    [finding] = terms.check()
    assert "and 296 more" in finding.message
    assert terms.check(["circle"]) == []
    with pytest.raises(InputError, match=r"no kind 'loop'.*circle"):
        terms.check("loop")


def test_the_command_groups_by_kind_and_fails_only_on_errors(dictionary, cli):
    dictionary(SOUND + PLANTED["circle"][1] + PLANTED["no-gloss"][1])
    done = cli("check", ok=False)
    assert done.returncode == 1
    headings = [line for line in done.stdout.splitlines() if line[:1].strip()]
    assert headings == ["no-gloss: 1 error", "circle: 1 warning", "Found 1 error and 1 warning."]
    [finding] = json.loads(cli("check", "--kind", "circle", "--json").stdout)
    assert finding.keys() == {"kind", "id", "word", "message", "is_error"}
    assert "big → huge → vast → big" in finding["message"]
