"""The system of Taylor (2023), section 3, written plainly. It uses NumPy, and nothing of Lexicon.

Of the paper's substitute words, it has the adjusted Arabic spellings and the one-word glosses, but not the
inflected verbs. It prints the glosses predicted in a second, as JSON.
"""

import argparse
import json
import re
import time
from pathlib import Path

import numpy as np

_STARTS = 100
_ADJUSTED = {ord("ي"): "ى", **dict.fromkeys(map(ord, "آأإ"), "ا"), **dict.fromkeys(range(0x64B, 0x653))}


def adjusted(text):
    """The words of a text, without vowel marks, and with one form of alif and of yaa."""
    return re.findall(r"\w+", text.casefold().translate(_ADJUSTED))


def sense_lists(records):
    """For each word, the numbers of its senses. A one-word gloss that is no headword counts too."""
    headwords, synonyms = {}, {}
    for number, record in enumerate(records):
        headwords.setdefault(" ".join(adjusted(record["word"])), []).append(number)
        if len(gloss := adjusted(record["gloss"])) == 1:
            synonyms.setdefault(gloss[0], []).append(number)
    return synonyms | headwords


def maxids(angles, sizes, chance):
    """One candidate for each word, and each one's summed angle to the others.

    The candidates are numbered word after word, and `sizes` has each word's count. From random starts, one
    word's choice is changed at a time for as long as that lowers the sum of all angles.
    """
    firsts = np.cumsum(sizes) - sizes
    ambiguous, best = np.flatnonzero(sizes > 1), None
    for _ in range(int(min(_STARTS, sizes.prod(dtype=float)))):
        chosen, has_improved = firsts + chance.integers(sizes), True
        while has_improved:
            has_improved = False
            for word in ambiguous:
                rows = angles[firsts[word] : firsts[word] + sizes[word]]
                sums = rows[:, chosen].sum(axis=1)
                if sums.min() < sums[chosen[word] - firsts[word]]:
                    chosen[word], has_improved = firsts[word] + sums.argmin(), True
        shares = angles[np.ix_(chosen, chosen)].sum(axis=1)
        if best is None or shares.sum() < best[1].sum():
            best = chosen, shares
    return best


def meaning(lists, vectors, chance):
    """The weighted sum of one sense from each list, where a larger angle gets a smaller weight."""
    candidates, sizes = vectors[np.concatenate(lists)], np.array([len(senses) for senses in lists])
    angles = np.arccos((candidates @ candidates.T).astype(float).clip(-1, 1))
    owners = np.repeat(np.arange(len(lists)), sizes)
    angles[owners[:, None] == owners] = 0  # a word is compared with the other words only
    chosen, shares = maxids(angles, sizes, chance)
    return unit((1 / (shares + 1e-3)) @ candidates[chosen])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("train", type=Path)
    arguments.add_argument("dev", type=Path)
    arguments.add_argument("space")
    arguments.add_argument("submission", type=Path, nargs="?", help="where to write the predictions")
    options = arguments.parse_args()
    train, dev = json.loads(options.train.read_bytes()), json.loads(options.dev.read_bytes())
    vectors, senses = unit(np.float32([record[options.space] for record in train])), sense_lists(train)
    chance, centre, answers = np.random.default_rng(0), unit(vectors.mean(axis=0)), []
    started = time.perf_counter()
    for record in dev:
        lists = list(filter(None, map(senses.get, adjusted(record["gloss"]))))
        vector = meaning(lists, vectors, chance) if lists else centre
        answers.append({"id": record["id"], options.space: vector})
    print(json.dumps({"glosses_per_s": len(dev) / (time.perf_counter() - started)}))
    if options.submission:
        options.submission.write_text(json.dumps(answers, default=np.ndarray.tolist))


if __name__ == "__main__":
    main()
