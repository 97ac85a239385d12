"""Which sense a mention gets, and whether it is one at all."""

import pytest

import lexicon
from lexicon.api.dictionary import Dictionary
from lexicon.api.handle import Handle
from lexicon.encoders import Encoder


def bank(d, text, pos="n", **options):
    start = text.index("bank")
    [mention] = d.annotate(text, [(start, start + 4, "bank", pos)], **options)
    return mention


def test_the_sentence_chooses_the_sense(banks):
    river = bank(banks, "We fished from the muddy bank of the stream.")
    assert (river.id, [each.id for each in river.alternatives]) == ("bank.river", ["bank.money"])
    assert river.score + river.alternatives[0].score == pytest.approx(1, abs=1e-3)
    assert bank(banks, "The bank refused her a mortgage.").id == "bank.money"
    assert bank(banks, "We fished from the muddy bank.", method="first").id == "bank.money"
    assert bank(banks, "The bank is sloping land by the river.", encoder="none").id == "bank.river"
    plain = banks.annotate("Reeds grow along both banks of the river.")
    assert [(m.text, m.id) for m in plain] == [("banks", "bank.river"), ("river", "river")]


def test_in_a_small_dictionary_a_sentence_outweighs_its_neighbours(banks):
    text = "We walked along the river and sat on the bank to fish. The bank lends money and takes deposits."
    assert [m.id for m in banks.annotate(text) if m.word == "bank"] == ["bank.river", "bank.money"]


def test_the_encoder_reads_only_the_sentences_that_are_in_doubt(glossary, monkeypatch):
    glossary.annotate("a host")
    read, original = [], Encoder.token_vectors
    monkeypatch.setattr(
        Encoder, "token_vectors", lambda self, texts: read.extend(texts) or original(self, texts)
    )
    text = (
        "Kubernetes runs a load balancer and an API on each host. It rained. It was May. We host the party."
    )
    assert [m.start for m in glossary.annotate(text) if m.text == "host"] == [text.index("host")]
    assert read == ["We host the party."]


def test_an_abbreviation_or_a_synonym_is_no_evidence_of_its_own_term(db):
    records = [
        {
            "term": "content access policy",
            "abbreviation": "CAP",
            "definition": "Rules on who may read a file.",
        },
        {
            "term": "web crawler",
            "synonyms": "robot",
            "definition": "A robot that fetches and indexes web pages.",
        },
        {"term": "load balancer", "definition": "A server that spreads requests over machines."},
    ]
    terms = db.import_records(records, "terms", lang="en")
    meant = "The CAP was changed.", "The robot indexed every page of our site."
    everyday = "He wore a woollen cap all winter.", "The robot welds steel car doors."
    scores = [terms.annotate(text, min_score=0)[0].score for text in (*meant, *everyday)]
    assert min(scores[:2]) > 0.5 and max(scores[2:]) < 0.1


def test_spans_keep_their_order_lemma_and_part_of_speech(banks):
    text = "They found it, and bank on nothing."
    spans = [(19, 23, "bank", "VERB"), (5, 10, "found", "v"), (27, 34, "nothing", None)]
    assert [m.id for m in banks.annotate(text, spans)] == ["bank.tilt", "found"]
    assert [(m.text, m.id) for m in banks.annotate(text, [(5, 10, "find", "v")])] == [("found", "find")]
    assert banks.annotate(text, []) == []


def test_maxids_takes_the_senses_that_are_nearest_each_other(dictionary, pets):
    d = dictionary(pets)
    chosen = d.annotate("A bank has money. A bank has a river.", method="maxids", space="v", encoder="none")
    assert [m.id for m in chosen] == ["en.2", "en.4", "en.1", "en.3"]


def test_examples_teach_a_sense(db):
    senses = [
        ("first kind", "a zorp of the violin and the piano"),
        ("second kind", "a zorp in soup with onions"),
    ]
    records = [{"id": gloss, "word": "zorp", "gloss": gloss, "example": example} for gloss, example in senses]
    d = db.import_records(records, name="d", lang="en")
    assert d.annotate("Stir the zorp in broth.", min_score=0)[0].id == "second kind"
    assert d.annotate("Play the zorp of the cello.", min_score=0)[0].id == "first kind"


def test_a_term_used_as_an_everyday_word_is_left_out(glossary):
    assert glossary.annotate("We host the party, and then we rest.") == []
    everyday, *_ = glossary.annotate("We host the party, and then we rest.", min_score=0)
    technical = glossary.annotate("Each host in the cluster runs ten containers behind a REST API.")
    assert [m.text for m in technical] == ["host", "cluster", "containers", "REST", "API"]
    assert everyday.score < 0.3 < 0.7 < technical[0].score
    assert glossary.annotate("We host the party.", encoder="none") == []


def test_a_small_dictionary_of_everyday_words_leaves_none_out(dictionary):
    glosses = {
        "horse": "a large animal that people ride",
        "bread": "food baked from flour",
        "window": "an opening in a wall",
        "debt": "money that is owed",
        "rain": "water that falls from clouds",
        "violin": "a musical instrument with strings",
        "anger": "a strong feeling of displeasure",
    }
    d = dictionary([{"word": word, "gloss": gloss} for word, gloss in glosses.items()])
    assert [m.word for m in d.annotate("I saw a horse yesterday. It began to rain.")] == ["horse", "rain"]


def test_a_reader_needs_a_fit_and_then_sees_edits_at_once(banks):
    reader = Dictionary(Handle(banks._handle.database, banks.name, is_passive=True))
    with pytest.raises(lexicon.NotFittedError, match="lexicon fit"):
        reader.annotate("the bank")
    banks.fit()
    banks.add("bank", "a store of blood for transfusions in a hospital", pos="noun", id="bank.blood")
    banks.remove("bank.money")
    mention = bank(reader, "The surgeon called the bank for more plasma.")
    assert [mention.id, *(each.id for each in mention.alternatives)] == ["bank.blood", "bank.river"]


def test_the_model_is_built_once(db, banks):
    def tokens():
        banks.annotate("the bank", encoder="none")
        return db.sql("select token from lexicon.model where kind = 'annotation'")

    assert tokens() == tokens() != []


def test_an_import_fits_the_model_again(dictionary, banks):
    banks.annotate("the bank", encoder="none")
    again = dictionary(["otter", "heron"], name="banks", replace=True, force=True)
    assert "annotation model (none)" in again.summary.refitted
