import pytest
from scipy.special import logit

from lexicon import encoders
from lexicon.errors import EncoderError, Note, NotFittedError
from lexicon.search.building import derived

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BLANK = "It was raining, so I opened my ____."
pytestmark = pytest.mark.filterwarnings("error::lexicon.errors.Note")


@pytest.fixture
def general(english, monkeypatch):
    """A dictionary that counts as one of all English, with a small model as the default."""
    monkeypatch.setattr(derived, "_FEWEST_GENERAL", 0)
    monkeypatch.setattr(derived, "_DEFINED_SHARE", 0)
    monkeypatch.setattr(encoders, "LANGUAGE_MODEL", SMALL)
    return english


def test_it_understands_an_opposite_better_than_the_glosses_do(general):
    general.add("large", "of great size")
    general.add("small", "of little size")
    general.add("cold", "of low temperature")
    general.add("hot", "of high temperature")

    def lead(quick):
        scores = {match.word: match.score for match in general.search(text, 30, quick=quick)}
        return scores["small"] - scores["large"]

    text = "opposite of big"
    assert lead(quick=False) > lead(quick=True) + 0.1
    assert general.search(text, quick=True) == general.search(text, language_model="none")


def test_a_glossary_neither_uses_nor_fetches_one(english, monkeypatch):
    monkeypatch.delattr(encoders, "load_language_model")
    assert not any("language" in name for name in english.fit())
    assert english.search(BLANK) == english.search(BLANK, quick=True)


@pytest.mark.parametrize("text", ["a young dog", "feeling of joy", "the tax on imported steel"])
def test_in_a_glossary_it_moves_the_words_but_not_the_best_score(english, text):
    plain, guessed = english.search(text), english.search(text, language_model=SMALL)
    assert [match.word for match in guessed] != [match.word for match in plain]
    assert logit(guessed[0].score) == pytest.approx(logit(plain[0].score), abs=0.01)


def test_a_reader_does_without_until_it_is_fitted_and_then_gets_the_same_answers(general, fresh):
    quick, reader = general.search(BLANK, quick=True), fresh(general, True)
    with pytest.warns(Note, match="without a language model.*lexicon fit -d d"):
        assert reader.search(BLANK) == quick
    with pytest.raises(NotFittedError, match="lexicon fit"):
        reader.search(BLANK, language_model=SMALL)
    assert f"language model ({SMALL})" in general.fit()
    general.add("parasol", "a light shade against the sun")
    assert reader.search([BLANK, "sunshade"]) == [general.search(BLANK), general.search("sunshade")]
    assert reader.search(BLANK) != reader.search(BLANK, quick=True)


def test_the_one_that_fit_is_given_stays(english, fresh):
    english.fit(language_model=SMALL)
    reader = fresh(english, True)
    assert "cat" in [mention.word for mention in reader.annotate("The cat purrs.", min_score=0)]
    assert reader.search(BLANK) == english.search(BLANK, language_model=SMALL)
    assert reader.search(BLANK) != reader.search(BLANK, quick=True)
    english.fit(language_model="none")
    assert reader.search(BLANK) == reader.search(BLANK, quick=True)


def test_without_the_usual_one_a_search_goes_on_but_a_named_one_is_needed(general, monkeypatch, tmp_path):
    monkeypatch.setattr(encoders, "LANGUAGE_MODEL", str(tmp_path))
    with pytest.warns(Note, match="without a language model"):
        assert general.search(BLANK) == general.search(BLANK, quick=True)
    with pytest.raises(EncoderError):
        general.search(BLANK, language_model=str(tmp_path))
