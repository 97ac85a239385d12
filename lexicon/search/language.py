"""A causal language model's guess at the word that a description means."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexicon.arrays import Lists
from lexicon.encoders import LanguageModel
from lexicon.records import Arrays, Floats, Indices
from lexicon.search.arrays import Finder, Items, best, hashes
from lexicon.search.index import Index, first_of_each

EXAMPLES = """\
Vocabulary quiz. Each definition is followed by the word that it defines. \
The answer never repeats a word of the definition.

Definition: the crunchy outer part of a loaf of bread
Answer: crust

Definition: opposite of shallow
Answer: deep

Definition: to make a bad situation even worse
Answer: exacerbate

Definition: the largest city in Australia
Answer: Sydney

Definition: She lit a match and held it to the ____ of the candle.
Answer: wick

Definition: Of or relating to the shore of a lake.
Answer: lacustrine

Definition: I keep forgetting, what do you call someone who makes violins?
Answer: luthier

Definition: pedal that you press to make a car go faster
Answer: gas pedal

Definition: in a way that shows you do not really want to
Answer: reluctantly

Definition: having no leaves
Answer: bare

Definition:"""
_NEVER = -12  # a log-probability below which the model's doubt says no more: it does not know rare words
_FAVOURITES = 30
_MOST_TOKENS = 8  # of a headword
_CONTENDERS, _SECOND_PASS = 12, 6  # words, and tokens: each costs as much as one of the description


def tokenised(
    index: Index, known: Arrays | None, model: LanguageModel, headwords: Callable[[Indices], list[str]]
) -> Arrays:
    """The tokens of some known words, and of the index's other headwords."""
    is_missing = index.is_live[index.pair_senses]
    if known:
        is_missing &= ~np.isin(index.arrays["pair_names"], known["names"])
        if not is_missing.any():
            return known
    words = headwords(np.unique(index.arrays["numbers"][index.pair_senses[is_missing]]))
    # Where nearly every headword has a capital, that is the dictionary's style and marks no name.
    is_styled = known["is_styled"] if known else np.array([sum(map(str.islower, words)) < len(words) / 5])
    tokens = Lists.of([model.tokens(f" {w.lower() if is_styled[0] else w}")[:_MOST_TOKENS] for w in words])
    new: Arrays = {"names": hashes(words), "sizes": tokens.sizes.astype(np.int8), "tokens": tokens.items}
    joined = {name: np.concatenate([known[name], array]) if known else array for name, array in new.items()}
    return joined | {"is_styled": is_styled}


class Words:
    """The headwords of an index as a model's tokens, by pair."""

    def __init__(self, index: Index, table: Arrays) -> None:
        self.index, self._tokens = index, Lists.sized(table["tokens"], table["sizes"])
        self._rows = Finder(table["names"])(index.arrays["pair_names"])
        self.firsts: Items = self._tokens.items[self._tokens.starts[:-1]][self._rows]
        uses = np.exp(index.commonness)[index.pair_terms]
        rivals = np.bincount(self.firsts, uses / np.bincount(index.pair_terms)[index.pair_terms])[self.firsts]
        self.usual_shares: Floats = np.log(np.minimum(uses / rivals, 1), dtype=np.float32)
        """How words that begin with one token divide its probability, by commonness."""
        whole = np.flatnonzero((table["sizes"][self._rows] == 1) & index.is_live[index.pair_senses])
        self.whole = whole[np.unique(self.firsts[whole], return_index=True)[1]]
        """A pair for each word that is one token."""

    def tokens(self, pair: int) -> list[int]:
        return [*map(int, self._tokens[self._rows[pair]])]


@dataclass(frozen=True)
class Guesser:
    model: LanguageModel
    words: Words

    def guess(self, description: str) -> Guess:
        return Guess(self, description)


class Guess:
    """One pass over a description gives the probability of every word's first token."""

    def __init__(self, guesser: Guesser, description: str) -> None:
        self._model = model = guesser.model
        self._words = guesser.words
        self._reading = model.read(f" {' '.join(description.split())}\nAnswer:", model.prefix(EXAMPLES))
        self._firsts: Floats = self._reading.log_probabilities[self._words.firsts]

    def roughly(self) -> Floats:
        """By pair, for choosing candidates."""
        return np.maximum(self._firsts + self._words.usual_shares / 2, np.float32(1.3 * _NEVER))

    def chances(self, pairs: Items, scores: Floats) -> Floats:
        """Words that begin with one token divide its probability as their other signals' scores say."""
        firsts = np.unique(self._words.firsts[pairs], return_inverse=True)[1]
        words = np.unique(self._words.index.at("pair_words", pairs), return_inverse=True)[1]
        worth = np.exp(scores - scores.max(initial=0), dtype=np.float64) + 1e-30
        shares = np.minimum(np.bincount(words, worth)[words] / np.bincount(firsts, worth)[firsts], 1)
        return np.logaddexp(self._firsts[pairs] + np.log(shares), _NEVER).astype(np.float32)

    def spelled_out(self, pairs: Items, chances: Floats, rest: Floats, weight: float) -> Floats:
        """The chances, with those of a few long words followed to their last token by a second pass.

        It tells `stingy` from `stinginess`. The words are those that would lead if a first token were theirs
        alone, given the `rest` of their signals and this one's `weight`.
        """
        names = self._words.index.at("pair_names", pairs)
        order = np.argsort(-rest - weight * self._firsts[pairs], kind="stable")
        chosen: dict[int, list[int]] = {}
        read: set[tuple[int, ...]] = set()
        for place in order[first_of_each(names[order])[:_CONTENDERS]]:
            tokens = self._words.tokens(pairs[place])
            more = read | {tuple(tokens[:end]) for end in range(1, len(tokens))}
            if len(tokens) > 1 and len(more) <= _SECOND_PASS:
                chosen[names[place]], read = tokens, more
        if not chosen:
            return chances
        whole = np.logaddexp(self._model.score(self._reading, list(chosen.values())), np.float32(_NEVER))
        places = Finder(np.array(list(chosen)))(names)
        return np.where(places >= 0, whole[places], chances)

    def near(self, senses: Items, said: Items) -> Floats:
        """How much each sense uses the model's favourite words: a near miss is often in the right gloss."""
        index, whole = self._words.index, self._words.whole
        favourites = whole[best(self._firsts[whole], _FAVOURITES)]
        by_term = np.zeros(index.size, np.float32)
        np.add.at(by_term, index.pair_terms[favourites], np.exp(0.7 * self._firsts[favourites]))
        by_term[said] = 0
        terms = index.lists("terms", senses)
        shares = terms.sums(by_term[terms.items]) / max(by_term.sum(), np.float32(1e-9))
        return np.asarray(np.sqrt(shares))
