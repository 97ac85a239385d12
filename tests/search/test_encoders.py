import json
import os
import subprocess
import sys

import numpy as np
import pytest

from lexicon import encoders
from lexicon.encoders import files
from lexicon.errors import EncoderError, NotFittedError

TEXTS = ["a young dog", "", "a slowly moving mass of ice", "a young cat", "word " * 2_000]


@pytest.fixture
def folder(tmp_path):
    """The default model, as a folder of the user's."""
    found = files.locate(encoders.DEFAULT, quantised=True, download=True)
    (tmp_path / "model.onnx").symlink_to(found.main)
    (tmp_path / "tokenizer.json").symlink_to(found.folder / "tokenizer.json")
    return tmp_path


def test_a_texts_vector_is_a_unit_and_the_same_alone_as_in_a_batch():
    encoder = encoders.load("all-MiniLM-L6-v2")
    together = encoder.encode(TEXTS)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(together, np.vstack([encoder.encode([text]) for text in TEXTS]), atol=1e-5)
    assert encoder.encode([]).shape == (0, encoder.dimensions) == (0, 384)


@pytest.mark.parametrize("pooling", [{"pooling_mode_cls_token": True}, {"pooling_mode": "cls"}])
def test_a_models_own_pooling_is_used(folder, pooling):
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text(json.dumps(pooling))
    encoder = encoders.load(str(folder))
    ids = np.array([[101, 3899, 102]])  # [CLS] dog [SEP]
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    first = encoder.network._session.run(None, inputs)[0][0, 0]
    np.testing.assert_allclose(encoder.encode(["dog"])[0], first / np.linalg.norm(first), atol=1e-5)


def test_a_model_with_code_of_its_own_is_refused(folder):
    (folder / "modules.json").write_text('[{"path": "", "type": "custom.Module"}]')
    with pytest.raises(EncoderError, match="never runs"):
        encoders.load(str(folder))


def test_a_missing_extra_or_model_names_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "config.json").write_text('{"model_type": "mpnet"}')
    monkeypatch.setattr(files, "find_spec", lambda name: None)
    with pytest.raises(EncoderError, match="pip install sentence-transformers"):
        encoders.load(str(tmp_path))
    with pytest.raises(EncoderError, match="lexicon fit"):
        encoders.load("nobody/nothing", download=False)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="counts threads in /proc")
def test_a_cached_model_needs_no_network_no_torch_and_no_thread(folder):
    script = """
import os, sys
from lexicon import encoders
before = len(os.listdir("/proc/self/task"))
encoders.load(encoders.DEFAULT, threads=1, quantised=True).encode(["a " * size for size in range(9)])
assert len(os.listdir("/proc/self/task")) == before and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], env={**os.environ, "HF_HUB_OFFLINE": "1"}, check=True)


def test_a_model_that_needs_prompts_gets_them():
    from sentence_transformers import SentenceTransformer

    ours = encoders.load("intfloat/e5-small-v2")
    theirs = SentenceTransformer(str(files.locate(ours.name, False, False).folder), device="cpu")
    for encoder, prompt in (ours, "passage: "), (ours.for_queries, "query: "):
        expected = theirs.encode([prompt + TEXTS[0]], normalize_embeddings=True)
        np.testing.assert_allclose(encoder.encode(TEXTS[:1]), expected, atol=1e-5)


def test_a_search_reads_descriptions_and_senses_after_the_models_own_prompts(folder, english, monkeypatch):
    prompts = {"prompts": {"query": "find: ", "passage": "entry: "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    network, read = encoders.load(str(folder), quantised=True).network, []
    tokens = network.tokens
    monkeypatch.setattr(network, "tokens", lambda text: read.append(text) or tokens(text))
    english.search("a baby hound", encoder=str(folder))
    assert {"find: a baby hound", "entry: puppy: a young dog"} <= set(read)


def test_vectors_of_an_encoders_old_files_are_never_compared_with_new_ones(folder, english, fresh, db):
    english.embed(str(folder), "e")
    english.fit("e", encoder=str(folder))
    reader, stored = fresh(english, True), "select embedding from vectors where word = 'puppy'"
    assert reader.search("doctor")[0].word == "physician"
    [(before,)] = db.sql(stored)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode": "max"}')
    for call in (lambda: reader.search("doctor"), lambda: reader.predict("a dog", encoder=str(folder))):
        with pytest.raises(NotFittedError, match="lexicon fit -d d"):
            call()
    english.fit()
    [(after,)] = db.sql(stored)
    assert after @ encoders.load(str(folder)).encode(["puppy: a young dog"])[0] > 0.97 > after @ before
    assert reader.search("doctor") == fresh(english).search("doctor") != []


def test_a_reader_learns_nothing_of_the_machines_files(folder, english, fresh, monkeypatch):
    english.train("graph")
    (folder / "link").symlink_to(folder)
    monkeypatch.chdir(folder)
    reader = fresh(english, True)
    for call in reader.search, reader.predict:
        for names in (str(folder / "link"), str(folder / "absent")), ("link", "absent"):
            said = set()
            for name in names:
                with pytest.raises(NotFittedError) as raised:
                    call("a dog", encoder=name)
                said.add(str(raised.value).replace(name, ""))
            assert len(said) == 1
