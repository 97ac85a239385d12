"""What a user would pick instead. As a program, it times one peer at one feature, and prints as ours does.

Imports and the loading of a model are left out of a peer's time.
"""

import random
import shutil
import sys
from pathlib import Path

from common import peak_megabytes, seconds, usual_seconds
from speed_features import FEATURES

_ENCODED = 3_000


def _wn():
    import wn

    wn.config.data_directory = "wn"
    return wn


def wn_import(feature):
    shutil.rmtree("wn", ignore_errors=True)
    return seconds(_wn().add, "senses.xml", progress_handler=None)


def wn_lookup(feature):
    """Without a lemmatiser, which would slow it."""
    wordnet = _wn().Wordnet("x")

    def lookup(word):
        return [(synset.id, synset.pos, synset.definition()) for synset in wordnet.synsets(word)]

    return usual_seconds(
        (lambda words: list(map(lookup, words))) if feature.batch else lookup, feature.items()
    )


def _loader():
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format


def gensim_text(feature):
    return seconds(_loader(), "vectors.txt")


def gensim_binary(feature):
    return seconds(_loader(), "vectors.bin", binary=True)


def gensim_neighbours(feature):
    return usual_seconds(_loader()("vectors.bin", binary=True).most_similar, feature.items())


def _encoder_and_texts():
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    return encoder.encode, Path("texts.txt").read_text(encoding="utf-8").splitlines()


def sentence_transformers_encode(feature):
    """The time of a random sample of the senses, scaled to all of them."""
    encode, texts = _encoder_and_texts()
    sample = random.Random(0).sample(texts, min(_ENCODED, len(texts)))
    encode(sample[:32])
    return seconds(encode, sample) * len(texts) / len(sample)


def sentence_transformers_search(feature):
    """A product takes as long whatever the numbers are, so the matrix is random."""
    import numpy as np

    encode, texts = _encoder_and_texts()
    matrix = np.random.default_rng(0).standard_normal((len(texts), 384), np.float32)

    def search(descriptions):
        for cosines in np.atleast_2d(encode(descriptions) @ matrix.T):
            best = np.argpartition(cosines, -10)[-10:]
            yield [texts[row] for row in best[np.argsort(-cosines[best])]]

    return usual_seconds(lambda descriptions: list(search(descriptions)), feature.items())


if __name__ == "__main__":
    [feature] = [feature for feature in FEATURES if feature.name == sys.argv[1]]
    print(globals()[feature.peer.replace("-", "_").replace(" ", "_")](feature), peak_megabytes())
