"""What a language model makes of a gloss when it is about to name the word."""

from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np

from lexicon.arrays import unit
from lexicon.cores import mapped
from lexicon.encoders.causal import LanguageModel
from lexicon.encoders.encoder import batches
from lexicon.progress import track
from lexicon.records import Floats

_EXAMPLES = (
    "a large grey animal with a trunk = elephant\n"
    "to move through water = swim\n"
    "in a careful way = carefully\n"
    "unwilling to spend money = stingy\n"
    "the act of putting something off = postponement\n"
)
_ENDING = " ="  # one token, since each costs as much as one of the gloss's
_MOST_TOKENS = 63
_LONGEST_TEXT = 2_000
_BATCH_TOKENS = 256
_LONG_JOB = 20


def read_glosses(model: LanguageModel, glosses: Sequence[str]) -> tuple[Floats, Floats]:
    """For each gloss, the model's state as a unit vector, and the mean of the tokens that it would answer."""
    prefix, ending = model.prefix(_EXAMPLES, threads=1), model.tokens(_ENDING)
    texts = [
        model.tokens(" ".join(gloss[:_LONGEST_TEXT].split()))[:_MOST_TOKENS] + ending for gloss in glosses
    ]
    states, guesses = np.empty((2, len(texts), model.network.dimensions), np.float32)
    with track("Reading", len(texts), " glosses") if len(texts) >= _LONG_JOB else nullcontext(int) as advance:

        def read(places: list[int]) -> None:
            sees = np.tri(len(texts[places[0]]), dtype=bool)
            done = model.network.run([texts[place] for place in places], sees, [-1], prefix, threads=1)
            states[places], guesses[places] = unit(done.state), done.guess
            advance(len(places))

        mapped(read, batches(texts, _BATCH_TOKENS), model.threads)
    return states, guesses
