"""Models that run from their weights. What they should give comes from the transformers library."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from lexicon import encoders
from lexicon.encoders import files
from lexicon.errors import EncoderError

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PREFIX = "Description: to move through water\nWord: swim\n\nDescription:"
QUESTION = " a large grey animal with a trunk\nWord:"
TEXTS = ["a young dog", "", "a young cat", "an old tree", "حيوان أليف صغير", "word " * 2_000]


@pytest.fixture
def assets(tmp_path, monkeypatch):
    """Where converted models are kept, for this process and its children."""
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


@pytest.fixture
def tiny(tmp_path, assets):
    """Saves a model of random weights, and gives its folder and the library's own form of it."""
    import torch
    import transformers

    def save(kind, is_causal=False):
        torch.manual_seed(0)
        sizes = {"hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
        config = transformers.AutoConfig.for_model(kind, vocab_size=30_522, num_key_value_heads=2, **sizes)
        model = (transformers.AutoModelForCausalLM if is_causal else transformers.AutoModel).from_config(
            config
        )
        for weights in model.parameters():  # biases begin as zeros, which would hide their absence
            weights.data += 0.1 * torch.randn_like(weights)
        model.save_pretrained(folder := tmp_path / kind)
        shutil.copy(files.locate(encoders.DEFAULT, True, True).folder / "tokenizer.json", folder)
        return str(folder), lambda ids: model.eval()(torch.tensor([ids]))[0][0].detach()

    return save


def python(script, **environment):
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_an_encoder_gives_what_the_library_does_whatever_its_batch(tiny, kind):
    folder, theirs = tiny(kind)
    for quantised, tolerance in (False, 1e-5), (True, 0.02):
        encoder = encoders.load(folder, quantised=quantised, threads=2)
        expected = np.array([theirs(encoder.network.tokens(text)).mean(axis=0).numpy() for text in TEXTS])
        together = encoder.encode(TEXTS * 4)[: len(TEXTS)]
        np.testing.assert_allclose(
            together, expected / np.linalg.norm(expected, axis=1)[:, None], atol=tolerance
        )
        np.testing.assert_array_equal(together, np.vstack([encoder.encode([text]) for text in TEXTS]))
    assert encoders.fingerprint(folder) != encoders.fingerprint(folder, quantised=True)


def test_the_default_encoders_published_graph_does_not_mix_a_batch():
    encoder = encoders.load(encoders.DEFAULT, quantised=True)
    np.testing.assert_array_equal(encoder.encode(TEXTS), np.vstack([encoder.encode([t]) for t in TEXTS]))


def test_a_tokens_vector_comes_with_its_place_and_depends_on_its_sentence():
    texts = ["İ 🙂 sat on the river bank", "we fished from the bank", "the bank lent me money", ""]
    found = encoders.load("intfloat/e5-small-v2", quantised=True).token_vectors(texts)
    spelled = [
        [text[start:end] for start, end in each.offsets] for text, each in zip(texts, found, strict=True)
    ]
    assert spelled == [text.split() for text in texts]
    river, fishing, money = (
        each.vectors[words.index("bank")] for each, words in zip(found[:3], spelled[:3], strict=True)
    )
    assert np.linalg.norm(river - fishing) < np.linalg.norm(river - money)


@pytest.mark.parametrize("kind", ["llama", "qwen2"])
def test_a_language_model_gives_what_the_library_does(tiny, kind):
    folder, theirs = tiny(kind, is_causal=True)
    model = encoders.load_language_model(folder, threads=1)
    reading = model.read(QUESTION, model.prefix(PREFIX))
    before = [101, *model.tokens(PREFIX), 102, *model.tokens(QUESTION)]  # this tokenizer adds two marks
    assert np.abs(reading.log_probabilities - theirs(before)[-1].log_softmax(0).numpy()).mean() < 0.05
    words = [[7, 8, 9], [7], [7, 8, 5], [8, 7], [7, 8, 9]]
    expected = [
        theirs(before + word)[len(before) - 1 : -1].log_softmax(1)[range(len(word)), word].sum()
        for word in words
    ]
    np.testing.assert_allclose(model.score(reading, words), expected, atol=0.2)


def test_a_glosss_state_and_guess_are_the_librarys_whatever_the_batch(tiny):
    import torch
    from transformers import AutoModelForCausalLM

    folder, _ = tiny("llama", is_causal=True)
    model, theirs = (
        encoders.load_language_model(folder, threads=2),
        AutoModelForCausalLM.from_pretrained(folder),
    )
    together = encoders.read_glosses(model, TEXTS)
    alone = np.hstack([encoders.read_glosses(model, [text]) for text in TEXTS])
    np.testing.assert_array_equal(together, alone)

    tokens, states = model.tokens(QUESTION), []
    theirs.model.layers[-1].register_forward_hook(lambda _, __, output: states.append(output[0, -1]))
    likeliest = theirs(torch.tensor([tokens])).logits[0, -1].topk(64)
    guess = (likeliest.values / 3).softmax(0) @ theirs.get_input_embeddings()(likeliest.indices)
    done = model.network.run([tokens], np.tri(len(tokens), dtype=bool), [-1], None, 1)
    assert torch.cosine_similarity(torch.tensor(done.state[0]), states[0], 0) > 0.99
    assert torch.cosine_similarity(torch.tensor(done.guess[0]), guess, 0) > 0.85  # the last few may differ


def test_a_language_model_knows_a_word_and_threads_change_nothing():
    one, two = (encoders.load_language_model(SMALL, threads=threads) for threads in (1, 2))
    readings = [model.read(QUESTION, model.prefix(PREFIX)) for model in (one, two)]
    np.testing.assert_array_equal(*(reading.log_probabilities for reading in readings))
    assert one.tokens(" elephant")[0] in np.argsort(-readings[0].log_probabilities)[:5]
    assert one.prefix(PREFIX) is one.prefix(PREFIX)
    assert len(one.tokens("<|im_end|>")) > 1
    assert one.read(" word" * 5_000, readings[0]).length == readings[0].length + 256


def test_a_model_of_the_wrong_kind_is_refused(tiny):
    with pytest.raises(EncoderError, match="is a language model"):
        encoders.load(SMALL)
    with pytest.raises(EncoderError, match="not a causal language model"):
        encoders.load_language_model(encoders.DEFAULT)
    with pytest.raises(EncoderError, match="Llama or Qwen2"):
        encoders.load_language_model(tiny("gpt2", is_causal=True)[0])


@pytest.mark.parametrize("file", ["weights", "model.onnx"])
def test_a_kept_model_that_is_cut_is_made_again(tiny, assets, tmp_path, file):
    folder, _ = tiny("bert")
    expected = encoders.load(folder).encode(TEXTS)
    [kept] = assets.glob(f"lexicon/*/{file}")
    whole = kept.read_bytes()
    kept.unlink()
    kept.write_bytes(whole[: len(whole) // 2])
    copy = shutil.copytree(folder, tmp_path / "copy")
    np.testing.assert_array_equal(encoders.load(str(copy)).encode(TEXTS), expected)
    assert kept.read_bytes() == whole and len(list(kept.parent.iterdir())) == 2


def test_a_model_runs_where_nothing_can_be_kept(tiny, assets):
    assets.write_text("a file, so that not even root can make a folder here")
    assert encoders.load(tiny("bert")[0]).encode(TEXTS).shape == (len(TEXTS), 64)


def test_damaged_weights_are_named(tiny):
    folder, _ = tiny("llama", is_causal=True)
    os.truncate(f"{folder}/model.safetensors", 1_000)
    with pytest.raises(EncoderError, match=r"model\.safetensors cannot be run"):
        encoders.load_language_model(folder).prefix(PREFIX)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="counts threads in /proc, and forks")
def test_one_thread_means_none_is_started_and_a_forked_child_goes_on(tiny):
    python(f"""
import os, sys
from lexicon import encoders
def answer(threads):
    model = encoders.load_language_model({tiny("llama", is_causal=True)[0]!r}, threads=threads)
    return model.read("dog", model.prefix("a")).log_probabilities.tobytes()
before = len(os.listdir("/proc/self/task"))
expected = answer(1)
encoders.load({tiny("bert")[0]!r}, threads=1, quantised=True).encode(["a"] * 20)
assert len(os.listdir("/proc/self/task")) == before and "torch" not in sys.modules
assert answer(2) == expected
if not os.fork():
    sys.exit(answer(2) != expected)
assert os.wait()[1] == 0
""")


def test_a_hub_that_never_answers_is_given_up_and_not_asked_again(tmp_path):
    script = """
from lexicon import encoders, errors
for _ in range(2):
    try:
        encoders.load_language_model(encoders.LANGUAGE_MODEL)
    except errors.EncoderError as error:
        print(error)
"""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        said = python(
            script,
            HF_ENDPOINT=address,
            HF_HOME=str(tmp_path),
            HF_HUB_CACHE=str(tmp_path),
            HF_HUB_OFFLINE="0",
            NO_PROXY="127.0.0.1",
        )
        assert said.count("could not be downloaded") == 2
        silent.setblocking(False)
        requests = []
        with suppress(BlockingIOError):
            while True:
                with silent.accept()[0] as connection:
                    requests.append(connection.recv(1_000))
        assert sum(b"/api/models/" in request for request in requests) == 1


def test_a_download_states_its_size_before_it_begins(tiny, tmp_path, monkeypatch, caplog):
    source, said_before = Path(tiny("bert")[0]), {}

    def download(name, file, revision):
        said_before[file] = caplog.text
        (target := tmp_path / "hub" / "snapshots" / "one").mkdir(parents=True, exist_ok=True)
        return shutil.copy(source / file, target)

    listed = SimpleNamespace(siblings=[SimpleNamespace(rfilename=path.name) for path in source.iterdir()])
    monkeypatch.setattr("huggingface_hub.model_info", lambda *_, **__: listed)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr(
        "huggingface_hub.get_hf_file_metadata",
        lambda url: SimpleNamespace(size=1_200_000_000 if url.endswith(".safetensors") else 3_000_000),
    )
    assert encoders.load("somebody/tiny").dimensions == 64
    assert "Downloading somebody/tiny (1,203 MB)" in said_before["model.safetensors"]
