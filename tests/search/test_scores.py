"""What a score says, several dictionaries in one search, and typos."""

import json

import pytest

from lexicon.errors import InputError, NotFoundError

TERMS = {
    "invoice": "A document that requests payment for goods or services.",
    "dividend": "A share of the profit that is paid to shareholders.",
    "launch": "The day on which a product first goes on sale.",
    "bank": "A firm that holds the company's money.",
}


@pytest.fixture
def terms(dictionary):
    return dictionary([{"word": word, "gloss": gloss} for word, gloss in TERMS.items()], name="terms")


@pytest.mark.parametrize("encoder", [None, "none"])
def test_only_what_fits_scores_over_a_half(english, encoder):
    assert english.search("a furry pet that purrs", encoder=encoder)[0].score > 0.5
    for text in "xqzt blorf wug", "how do I renew my passport", "?!":
        assert english.search(text, encoder=encoder, min_score=0.5) == []


def test_to_pass_a_narrow_filter_speaks_for_a_word(english):
    [plain] = (match for match in english.search("a tiny singer", 30) if match.word == "wren")
    assert english.search("a tiny singer", pattern="w??n")[0].score > plain.score


def test_a_least_score_drops_only_what_is_below_it(english):
    found = english.search("a young dog")
    assert english.search("a young dog", min_score=found[2].score) == found[:3]


def test_several_dictionaries_make_one_list(db, english, terms):
    texts = ["profit that shareholders are paid", "a small songbird"]
    found = db.search(texts, ["d", "terms", "d"], 5)
    assert [(its[0].word, its[0].dictionary) for its in found] == [("dividend", "terms"), ("wren", "d")]
    apart = [*english.search(texts[0]), *terms.search(texts[0])]
    assert found[0] == db.search(texts[0], n=5) == sorted(apart, key=lambda match: -match.score)[:5]
    assert [(m.word, m.dictionary) for m in db.search("bank", ["terms", "d"], 2)] == [
        ("bank", "terms"),
        ("bank", "d"),
    ]
    with pytest.raises(NotFoundError, match="other"):
        db.search("a pet", ["d", "other"])
    with pytest.raises(InputError, match="at least one"):
        db.search("a pet", [])


def test_typos_are_corrected_to_the_dictionarys_own_words(english):
    for typed, meant, word in [
        ("a slowly movng mass of ice", "a slowly moving mass of ice", "glacier"),
        ("Anmial with fethers", "Animal with feathers", "bird"),
        ("umbrela", "umbrella", "umbrella"),
    ]:
        best = english.search(typed)[0]
        assert (best.word, best.corrected) == (word, meant)
    english.add("petrichor", "the smell of rain")
    assert english.search("petrichur smeel")[0].corrected == "petrichor smell"


def test_real_words_acronyms_and_gibberish_are_no_typos(terms):
    for text in "a place for lunch", "the BANC report", "invoiced goods", "xqzt bnak wug":
        assert terms.search(text)[0].corrected is None


def test_arabic_words_with_affixes_are_no_typos(dictionary):
    glosses = {"دار": "بيوتهم وأصلها", "نصل": "يقطع بسكين", "فؤاد": "قلبه", "مستشفى": "مكان العلاج"}
    ar = dictionary([{"word": word, "gloss": gloss} for word, gloss in glosses.items()], "ar")
    for text in "مكان بيوتها وأهلها", "يقطع بفكين", "مكان قلبك":
        assert ar.search(text, encoder="none")[0].corrected is None
    assert ar.search("مكان العللاج", encoder="none")[0].corrected == "مكان العلاج"


def test_an_arabic_word_is_no_typo_where_the_glosses_are_english(dictionary):
    glosses = {"الرعب": "a great fear of what is to come", "صوت": "that which is heard with the ears"}
    ar = dictionary([{"word": word, "gloss": gloss} for word, gloss in glosses.items()], "ar")
    assert ar.search("صوت الرعد", encoder="none")[0].corrected is None


def test_the_command_shows_corrections_weakness_and_dictionaries(english, terms, cli):
    done = cli("search", "a smal songbrid", "-d", "d", "-d", "terms")
    assert done.stderr == "Searched for: a small songbird\n"
    assert "dictionary" in done.stdout.splitlines()[0] and done.stdout.splitlines()[2].startswith("wren")
    weak = cli("search", "xqzt blorf wug", "-d", "terms", "--json")
    assert "Nothing fits well" in weak.stderr and json.loads(weak.stdout)[0]["dictionary"] == "terms"


def test_a_pattern_alone_lists_the_words_that_fit(terms, cli):
    done = cli("search", "--pattern", "?a*", "-d", "terms")
    assert {line.split()[0] for line in done.stdout.splitlines()[2:]} == {"bank", "launch"}
    assert "score" not in done.stdout and not done.stderr
    assert "fits b _ _ k. Write ?" in cli("search", "--pattern", "b _ _ k", "-d", "terms").stderr


def test_a_spelling_in_a_description_is_offered_as_a_pattern(terms, cli):
    for text, pattern in {
        "Holds money (4)": "????",
        "holds money, 4 letters, starts with a B and ends in k": "b??k",
        "holds money, beginning with 'b'": "b*",
        "a sale that starts with a launch and ends in debt": None,
    }.items():
        said = cli("search", text, "-d", "terms", "--encoder", "none").stderr
        assert f"--pattern '{pattern}'" in said if pattern else "--pattern" not in said
