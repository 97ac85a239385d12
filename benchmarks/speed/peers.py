"""What a user would pick instead. As a program, it times one peer at one feature, and prints as ours does.

Imports and the loading of a model are left out of a peer's time.
"""

import json
import random
import shutil
import sys
from pathlib import Path

from benchmarks.running import call_seconds, megabytes, seconds
from benchmarks.speed.features import BY_NAME

_ENCODED, _BATCH, _DIMENSIONS = 3_000, 32, 384
_ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"


def _wn():
    import wn

    wn.config.data_directory = "wn"
    return wn


def wn_import(feature):
    shutil.rmtree("wn", ignore_errors=True)
    return [seconds(_wn().add, "senses.xml", progress_handler=None)]


def wn_lookup(feature):
    """Without a lemmatiser, which would slow it."""
    if not Path("wn").exists():  # the import was not among the timed features
        wn_import(feature)
    wordnet = _wn().Wordnet("x")

    def lookup(word):
        return [(synset.id, synset.pos, synset.definition()) for synset in wordnet.synsets(word)]

    return call_seconds(
        (lambda words: list(map(lookup, words))) if feature.batch else lookup, feature.items()
    )


def _loader():
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format


def gensim_text(feature):
    return [seconds(_loader(), "vectors.txt")]


def gensim_binary(feature):
    return [seconds(_loader(), "vectors.bin", binary=True)]


def gensim_neighbours(feature):
    return call_seconds(_loader()("vectors.bin", binary=True).most_similar, feature.items())


def _onnx_encoder():
    """all-MiniLM-L6-v2 in 32-bit floats, under ONNX Runtime on every core, in batches of like length."""
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    session = onnxruntime.InferenceSession(hf_hub_download(_ONNX_MODEL, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(_ONNX_MODEL, "tokenizer.json"))
    tokenizer.enable_padding()  # to the longest of a batch, where the file says to 128 tokens

    def encode(texts):
        vectors = np.empty((len(texts), _DIMENSIONS), np.float32)
        by_length = np.argsort([len(text) for text in texts])
        for rows in np.split(by_length, range(_BATCH, len(texts), _BATCH)):
            batch = tokenizer.encode_batch([texts[row] for row in rows])
            ids, mask = np.array([e.ids for e in batch]), np.array([e.attention_mask for e in batch])
            [tokens] = session.run(
                None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            )
            vectors[rows] = tokens.sum(axis=1, where=mask[:, :, None] == 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    return encode


def _texts():
    return Path("texts.txt").read_text(encoding="utf-8").splitlines()


def onnx_encode(feature):
    """The time of a random sample of the senses, scaled to all of them."""
    encode, texts = _onnx_encoder(), _texts()
    sample = random.Random(0).sample(texts, min(_ENCODED, len(texts)))
    encode(sample[:_BATCH])
    return [seconds(encode, sample) * len(texts) / len(sample)]


def onnx_search(feature):
    """A product takes as long whatever the numbers are, so the matrix is random."""
    import numpy as np

    encode, texts = _onnx_encoder(), _texts()
    matrix = np.random.default_rng(0).standard_normal((len(texts), _DIMENSIONS), np.float32)

    def search(descriptions):
        for cosines in encode(descriptions if feature.batch else [descriptions]) @ matrix.T:
            best = np.argpartition(cosines, -10)[-10:]
            yield [texts[row] for row in best[np.argsort(-cosines[best])]]

    return call_seconds(lambda descriptions: list(search(descriptions)), feature.items())


PEERS = {
    "wn import": wn_import,
    "wn lookup": wn_lookup,
    "gensim text": gensim_text,
    "gensim binary": gensim_binary,
    "gensim neighbours": gensim_neighbours,
    "onnxruntime encode": onnx_encode,
    "onnxruntime search": onnx_search,
}

if __name__ == "__main__":
    peer, name = sys.argv[1:]
    print(json.dumps([PEERS[peer](BY_NAME[name]), megabytes()]))
