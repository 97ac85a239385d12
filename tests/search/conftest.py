import pytest

from lexicon.api.dictionary import Dictionary
from lexicon.api.handle import Handle
from lexicon.encoders import Encoder

ENTRIES = """cat|noun|a small furry pet that purrs
dog|noun|a loyal pet that barks
puppy|noun|a young dog
wren|noun|a small brown songbird
bark|verb|to make the sound of a dog
bark|noun|the outer covering of a tree
burn|verb|to destroy with fire
bird|noun|an animal with feathers and wings
bank|noun|the side of a river
bank|noun|a business that keeps and lends money
river|noun|a large natural stream of water
ice cream|noun|a frozen dessert made of cream
cream|noun|the fatty part of milk
mouse|noun|a tiny rodent with a long tail
happy|adjective|feeling joy
café|noun|a place that serves coffee
Paris|noun|the capital of France
physician|noun|a person who treats the sick
umbrella|noun|a folding canopy held against the rain
whisper|verb|to speak very softly
glacier|noun|a slowly moving mass of ice
honey|noun|the sweet food that bees make"""


@pytest.fixture
def entries():
    rows = (line.split("|") for line in ENTRIES.splitlines())
    return [{"id": str(id), "word": w, "pos": pos, "gloss": gloss} for id, (w, pos, gloss) in enumerate(rows)]


@pytest.fixture
def english(dictionary, entries):
    return dictionary(entries)


@pytest.fixture
def fresh():
    """Another handle on a dictionary, as a new process would have."""
    return lambda d, is_passive=False: Dictionary(Handle(d._handle.database, d.name, is_passive))


@pytest.fixture
def encoded(monkeypatch):
    """The texts that have gone through an encoder."""
    texts, encode = [], Encoder.encode

    def noting(self, given, advance=None):
        texts.extend(given)
        return encode(self, given, advance)

    monkeypatch.setattr(Encoder, "encode", noting)
    return texts
