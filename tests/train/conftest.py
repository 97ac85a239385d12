"""A dictionary whose right answers are known: its words fall into topics, and define only their own."""

import numpy as np
import pytest

from lexicon.arrays import Lists, unit
from lexicon.records import WordVectors
from lexicon.train.corpus import Text
from lexicon.train.definitions import Definitions

TOPICS, SIZE = 4, 12


class Topics:
    words = [f"{'abcd'[topic]}word{place}" for topic in range(TOPICS) for place in range(SIZE)]  # noqa: RUF012

    def __init__(self):
        random = np.random.default_rng(0)
        self.heads = [word for word in range(len(self.words)) for _ in range(2)]
        self.glosses = [
            random.choice([w for w in range(len(self.words)) if w // SIZE == head // SIZE and w != head], 5)
            for head in self.heads
        ]
        heads = Lists.of([[head] for head in self.heads])
        self.definitions = Definitions(
            self.words, np.zeros(len(self.words), bool), heads, Lists.of(self.glosses)
        )

    def records(self):
        return [
            {
                "id": f"s{place}",
                "word": self.words[head],
                "gloss": " ".join(self.words[word] for word in gloss),
            }
            for place, (head, gloss) in enumerate(zip(self.heads, self.glosses, strict=True))
        ]

    def noisy_space(self, noise=2.0, dimensions=16):
        random = np.random.default_rng(1)
        centres = random.standard_normal((TOPICS, dimensions)).repeat(SIZE, axis=0)
        return WordVectors(
            self.words, (centres + noise * random.standard_normal(centres.shape)).astype(np.float32)
        )

    def noisy_corpus(self):
        random = np.random.default_rng(2)
        own = random.integers(TOPICS, size=(2_000, 1)) * SIZE + random.integers(SIZE, size=(2_000, 6))
        return Text(self.words, Lists.of(np.column_stack([own, random.integers(TOPICS * SIZE, size=2_000)])))

    @staticmethod
    def purity(words, vectors):
        """The share of each word's five nearest that are of its topic. Chance is a quarter."""
        cosines = unit(vectors) @ unit(vectors).T
        np.fill_diagonal(cosines, -2)
        topics = np.array([word[0] for word in words])
        return (topics[np.argsort(-cosines)[:, :5]] == topics[:, None]).mean()


@pytest.fixture(scope="session")
def topics():
    return Topics()


@pytest.fixture(scope="session", autouse=True)
def one_thread_for_torch():
    """Tiny models gain nothing from threads, and lose much when the cores are busy."""
    pytest.importorskip("torch").set_num_threads(1)
