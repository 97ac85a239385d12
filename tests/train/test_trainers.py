from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon import InputError
from lexicon.arrays import Lists, unit
from lexicon.records import WordVectors
from lexicon.train import TRAINERS, autoencoder, choose, dict2vec, glove
from lexicon.train import job as jobs
from lexicon.train.corpus import Text
from lexicon.train.definitions import Definitions, links_among
from lexicon.train.job import Checkpoint, Job

NEURAL = {"epochs": 25, "learning_rate": 0.02, "batch_size": 24}
QUICK = {
    "graph": {"dimensions": 16},
    "word2vec": {"dimensions": 16, "epochs": 20},
    "glove": {"dimensions": 16},
    "retrofit": {},
    "dict2vec": {"dimensions": 16, "sample": 0, "epochs": 10},
    "hill": NEURAL,
    "ae": NEURAL | {"dimensions": 16},
    "cpae": NEURAL | {"dimensions": 16, "init": "random"},
}


def run(method, job, **changes):
    trainer, chosen = choose(method, {"from_": job.start}, QUICK[method] | changes)
    return trainer.train(job, **chosen)


def job_for(method, topics, **fields):
    start = topics.noisy_space(1.5) if TRAINERS[method].needs else None
    # GloVe sees only words that meet, so it needs a text in which all do, and some more often.
    corpus = topics.noisy_corpus() if method == "glove" else None
    return Job(topics.definitions, start=start, corpus=corpus, **fields)


def definitions(words, senses, stop=()):
    """From pairs of a headword and its gloss."""
    heads, glosses = (
        Lists.of([[words.index(w) for w in text.split()] for text in side])
        for side in zip(*senses, strict=True)
    )
    return Definitions(words, np.isin(words, stop), heads, glosses)


@pytest.mark.parametrize("method", TRAINERS)
def test_words_that_define_each_other_come_out_near(method, topics):
    job = job_for(method, topics)
    trained = run(method, job)
    assert sorted(trained.words) == sorted(topics.words)
    assert topics.purity(trained.words, trained.vectors) > 0.85
    assert not job.start or topics.purity(job.start.words, job.start.vectors) < 0.75


@pytest.mark.parametrize("method", sorted(set(TRAINERS) - {"retrofit"}))
def test_a_seed_repeats_a_run_and_another_does_not(method, topics):
    short = {} if method == "graph" else {"epochs": 2}
    short |= {"device": "cpu"} if TRAINERS[method].extra == "torch" else {}
    first, again, other = (run(method, job_for(method, topics, seed=seed), **short) for seed in (1, 1, 2))
    assert np.array_equal(first.vectors, again.vectors)
    assert not np.array_equal(first.vectors, other.vectors)


@pytest.mark.parametrize("method", sorted(set(TRAINERS) - {"graph"}))
def test_a_resumed_run_ends_where_an_unbroken_one_does(method, topics, monkeypatch):
    monkeypatch.setattr(jobs, "SAVE_EVERY_SECONDS", 0)
    states = []

    def save(state):
        states.append({name: array.copy() for name, array in state.items()})

    whole = run(method, job_for(method, topics, checkpoint=Checkpoint(None, save)), epochs=4)
    resumed = run(method, job_for(method, topics, checkpoint=Checkpoint(states[1], save)), epochs=4)
    assert [int(state["steps"]) for state in states] == [1, 2, 3, 4, 3, 4]
    np.testing.assert_allclose(whole.vectors, resumed.vectors, atol=1e-5)


@pytest.mark.parametrize("method", ["word2vec", "glove", "dict2vec"])
def test_threads_learn_too(method, topics):
    trained = run(method, job_for(method, topics), threads=2)
    assert topics.purity(trained.words, trained.vectors) > 0.85


def test_a_sweep_of_retrofitting_is_its_formula():
    words = ["cat", "pet", "fur", "a", "rock"]
    senses = [("cat", "a pet pet cat"), ("cat", "fur"), ("fur", "cat")]
    start = WordVectors(words, np.diag(np.float32([2, 3, 4, 5, 6])))
    trained = run("retrofit", Job(definitions(words, senses, ["a"]), start=start), alpha=0.5, epochs=1)
    expected = np.eye(5)
    expected[0], expected[2] = [1 / 3, 1 / 3, 1 / 3, 0, 0], [2 / 3, 0, 1 / 3, 0, 0]
    np.testing.assert_allclose(trained.vectors, expected, atol=1e-6)


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 4), max_size=8), min_size=1, max_size=5), st.integers(1, 4))
def test_cooccurrences_agree_with_counting_by_hand(lines, window):
    expected = np.zeros((5, 5))
    for line in lines:
        for i, word in enumerate(line):
            for j, other in enumerate(line):
                expected[word, other] += 1 / abs(i - j) if 0 < abs(i - j) <= window else 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(glove, "_PAIRS_AT_ONCE", 12)
        counted = glove.cooccurrences(Text(list("abcde"), Lists.of(lines)), window)
    np.testing.assert_allclose(counted.toarray(), expected, rtol=1e-5)


def test_pairs_are_strong_both_ways_and_weak_one_way():
    words = ["a", "b", "c", "d"]
    links = links_among(words, definitions(words, [("a", "b c d"), ("b", "a")]))
    near = Lists.of([[], [], [], [0]]).matrix(4)

    def listed(matrix):
        return ["".join(words[at] for at in pair) for pair in np.argwhere(matrix.toarray())]

    assert list(map(listed, dict2vec.pairs(links, None))) == [["ab", "ba"], ["ac", "ad", "ca", "da"]]
    assert list(map(listed, dict2vec.pairs(links, near))) == [["ab", "ad", "ba", "da"], ["ac", "ca"]]


@pytest.mark.parametrize("betas", [(1.2, 0.0), (0.0, 1.0)])
def test_dict2vec_learns_from_the_definitions_what_the_corpus_does_not_say(betas, topics):
    def gap(trained):
        cosines, topic = (
            unit(trained.vectors) @ unit(trained.vectors).T,
            np.array([w[0] for w in trained.words]),
        )
        return cosines[topic == topic[:, None]].mean() - cosines[topic != topic[:, None]].mean()

    noise = np.random.default_rng(0).integers(len(topics.words), size=(200, 8))
    job = Job(topics.definitions, corpus=Text(topics.words, Lists.of(noise)))
    paired, plain = (run("dict2vec", job, beta_strong=s, beta_weak=w) for s, w in (betas, (0, 0)))
    assert topics.purity(paired.words, paired.vectors) > 0.85
    assert topics.purity(plain.words, plain.vectors) > 0.85  # as paired words are never negatives
    assert gap(paired) > gap(plain) + 0.05
    unpaired = run("dict2vec", replace(job, definitions=definitions(topics.words, [("aword0", "aword1")])))
    assert topics.purity(unpaired.words, unpaired.vectors) < 0.5


def test_the_penalty_draws_vectors_to_the_frozen_space(topics):
    job = Job(topics.definitions, start=topics.noisy_space())

    def agreement(method):
        return (unit(run(method, job).vectors) * unit(job.start.vectors)).sum(axis=1).mean()

    assert agreement("ae") < 0.3 < 0.6 < agreement("cpae")


def test_cpae_starts_from_the_graph_unless_definitions_are_held_out(topics):
    job, brief = Job(topics.definitions), {"epochs": 1, "learning_rate": 1e-9, "init": None}
    started, held_out = (run("cpae", replace(job, split=s), **brief) for s in (None, (topics.words,) * 2))
    assert topics.purity(started.words, started.vectors) > 0.95
    assert topics.purity(held_out.words, held_out.vectors) < 0.8


def test_the_table_factor_lengthens_the_steps_of_the_word_tables_alone(topics, monkeypatch):
    monkeypatch.setattr(jobs, "SAVE_EVERY_SECONDS", 0)

    def after_one_step(**settings):
        states = []
        job = Job(topics.definitions, checkpoint=Checkpoint(None, states.append))
        run("cpae", job, epochs=1, batch_size=1_000, **settings)
        return states[0]

    start, end = after_one_step(learning_rate=1e-9), after_one_step(learning_rate=0.01, table_factor=5)
    for name, step in {"embeddings": 0.05, "decoder": 0.05, "linear.weight": 0.01}.items():
        assert np.abs(end[f"model/{name}"] - start[f"model/{name}"]).max() == pytest.approx(step, rel=0.01)


def test_only_a_short_schedule_with_a_penalty_on_a_random_start_hurries_the_tables(topics, monkeypatch):
    def factor(method, start=None, **settings):
        job = Job(topics.definitions, start=start)
        return run(method, job, epochs=1, **settings).settings["table_factor"]

    assert factor("cpae") == 1
    monkeypatch.setattr(autoencoder, "SMALL", 10)
    assert factor("cpae") > 1
    assert factor("cpae", table_factor=1) == factor("cpae", init="graph") == factor("ae") == 1
    assert factor("cpae", topics.noisy_space()) == 1


def test_the_sampled_softmax_estimates_the_full_one():
    import torch

    from lexicon.train.network import Network

    random = np.random.default_rng(0)
    model = Network(np.zeros((1, 8), np.float32), 0, random.integers(5, 50, 400), seed=0)
    vectors, targets = 30 * torch.ones(2, 8), Lists.of([[3, 3, 7], [9]])
    with torch.no_grad():
        logits = vectors @ model.decoder[:, :-1].T + model.decoder[:, -1]
        exact = torch.nn.functional.cross_entropy(
            logits[[0, 0, 0, 1]], torch.tensor([3, 3, 7, 9]), reduction="sum"
        ).item()
        assert model.reconstruction(vectors, targets, 0, random).item() == pytest.approx(exact, rel=1e-5)
        drawn = [model.reconstruction(vectors, targets, 100, random).item() for _ in range(50)]
    assert np.mean(drawn) == pytest.approx(exact, rel=0.01)
    assert np.std(drawn) > 0


def test_training_stops_early_and_keeps_the_best_epoch(topics):
    split = topics.words[::2], topics.words[1::2]
    job = Job(topics.definitions, start=topics.noisy_space(), split=split)
    trained = run("hill", job, epochs=200, patience=3)
    best = trained.settings["best_epoch"]
    assert trained.settings["epochs_run"] == best + 3 < 200
    assert trained.words == topics.words
    sooner = run("hill", job, epochs=200, patience=2)
    assert sooner.settings["best_epoch"] == best
    assert np.array_equal(sooner.vectors, trained.vectors)


def test_a_space_that_shares_no_word_is_refused(topics):
    job = Job(topics.definitions, start=replace(topics.noisy_space(), words=[f"x{n}" for n in range(48)]))
    for method in ("retrofit", "hill", "cpae"):
        with pytest.raises(InputError, match="space to start from"):
            run(method, job)


def test_definitions_are_joined_and_cut():
    words = ["a", "b", "c"]
    made = definitions(words, [("b", "a c"), ("a b", "c"), ("", "b b"), ("b", "a a a")])
    joined, text = made.joined(6), made.text().lines
    assert [joined[word].tolist() for word in range(3)] == [[2], [0, 2, 3, 2, 3, 0], []]
    assert [text[line].tolist() for line in range(5)] == [[1, 0, 2], [0, 2], [1, 2], [1, 0, 0, 0], [1, 1]]


def test_a_corpus_merges_spellings_and_cuts_long_lines():
    text = Text.of(["The cat, the THE dog", "", "the " * 1_500])
    assert text.words == ["the", "cat", "dog"]
    assert text.lines.sizes.tolist() == [5, 1_000, 500]
    assert text.common(2).lines[0].tolist() == [0, 0, 0]


def test_a_rare_row_moves_about_as_far_as_under_plain_adam():
    import torch

    from lexicon.train.row_adam import RowAdam

    plain, lazy = (torch.zeros(2, 1, requires_grad=True) for _ in range(2))
    optimizers = torch.optim.Adam([plain], 0.01), RowAdam(lazy)
    optimizers[1].param_groups[0]["lr"] = 0.01
    for step in range(1, 1_200):
        plain.grad = torch.tensor([[1.0], [float(step % 300 == 0)]])
        lazy.grad = plain.grad.to_sparse(1)
        for optimizer in optimizers:
            optimizer.step()
    np.testing.assert_allclose(lazy.detach(), plain.detach(), rtol=0.03)
