import json
import os
import subprocess
import sys

import numpy as np
import pytest

from lexicon import encoders
from lexicon.encoders import files
from lexicon.errors import EncoderError

TEXTS = ["a young dog", "", "a slowly moving mass of ice", "a young cat", "word " * 2_000]


@pytest.fixture
def folder(tmp_path):
    """The default model, as a folder of the user's."""
    source, graph = files.locate(encoders.DEFAULT, quantised=True, download=True)
    (tmp_path / "model.onnx").symlink_to(graph)
    (tmp_path / "tokenizer.json").symlink_to(source / "tokenizer.json")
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
