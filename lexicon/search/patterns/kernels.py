"""The loops that compare spellings with a pattern."""

from collections.abc import Iterable

import numpy as np

from lexicon.cores import kernel
from lexicon.records import Indices
from lexicon.search.arrays import Flags, Items, Letters
from lexicon.search.patterns.syntax import ANY, CONSONANT, ONE, SPACE, VOWEL, Clause

_kernel = kernel()
_ALPHABETS = [chr(code) for code in range(0x700)]  # Latin, Greek, Cyrillic, Armenian, Hebrew and Arabic
_VOWELS, _EITHER = "aeiouəɛɔ" + "αεηιουω" + "аеиоуыэюяіє" + "աեէըիոօ" + "ا", "y" + "وي"
_IS_VOWEL = np.array([letter in _VOWELS + _EITHER for letter in _ALPHABETS])
_IS_CONSONANT = np.array([letter.isalpha() and letter not in _VOWELS for letter in _ALPHABETS])


def fitting_all(starts: Indices, letters: Letters, clauses: Iterable[Clause]) -> Flags:
    found = np.ones(len(starts) - 1, np.bool_)
    for clause in clauses:
        steps = np.array(clause.steps, np.int32)
        if clause.scrambled:
            _keep_anagrams(found, starts, letters, np.array(clause.scrambled, np.int32), steps)
        else:
            _keep_sequences(found, starts, letters, steps)
        if clause.without:
            _keep_letters(found, starts, letters, np.array(clause.without, np.int32), False)
        if clause.only:
            _keep_letters(found, starts, letters, np.array([*clause.only, SPACE], np.int32), True)
    return found


@_kernel
def _stands_for(step: int, letter: int) -> bool:
    if step >= 0:
        return step == letter
    if step == ONE:
        return letter != SPACE
    return letter < len(_IS_VOWEL) and bool(_IS_VOWEL[letter] if step == VOWEL else _IS_CONSONANT[letter])


@kernel(inline="always")
def _follows(letters: Letters, at: int, stop: int, steps: Items) -> bool:
    """Only the latest star is ever retried, so no pattern is slow."""
    step, star, resume = 0, -1, 0
    while at < stop:
        if step < len(steps) and steps[step] == ANY:
            star, resume, step = step, at, step + 1
        elif step < len(steps) and _stands_for(steps[step], letters[at]):
            at, step = at + 1, step + 1
        elif star >= 0:
            resume += 1
            at, step = resume, star + 1
        else:
            break
    while step < len(steps) and steps[step] == ANY:
        step += 1
    return at == stop and step == len(steps)


@_kernel
def _keep_sequences(found: Flags, starts: Indices, letters: Letters, steps: Items) -> None:
    for row in range(len(found)):
        if found[row]:
            found[row] = _follows(letters, starts[row], starts[row + 1], steps)


@_kernel
def _keep_letters(
    found: Flags, starts: Indices, letters: Letters, listed: Items, must_be_listed: bool
) -> None:
    for row in range(len(found)):
        at = starts[row]
        while found[row] and at < starts[row + 1]:
            found[row] = (letters[at] in listed) == must_be_listed
            at += 1


@_kernel
def _keep_anagrams(found: Flags, starts: Indices, letters: Letters, scrambled: Items, steps: Items) -> None:
    """Each letter uses up its like in `scrambled`, or else is spare: the wildcards must account for those."""
    given = scrambled[scrambled >= 0]
    consonants, vowels = (scrambled == CONSONANT).sum(), (scrambled == VOWEL).sum()
    blanks, has_star = consonants + vowels + (scrambled == ONE).sum(), ANY in scrambled
    used_in = np.full(len(given), -1)
    for row in range(len(found)):
        at, stop, fits = starts[row], starts[row + 1], False
        used = spare = spare_consonants = spare_vowels = spare_either = 0
        while found[row] and not fits and at < stop and (has_star or spare <= blanks):
            letter, place, at = letters[at], 0, at + 1
            while place < len(given) and (given[place] != letter or used_in[place] == row):
                place += 1
            if place < len(given):
                used_in[place], used = row, used + 1
            elif letter != SPACE:
                is_consonant, is_vowel = _stands_for(CONSONANT, letter), _stands_for(VOWEL, letter)
                spare += 1
                spare_consonants += is_consonant
                spare_vowels += is_vowel
                spare_either += is_consonant or is_vowel
            fits = (
                used == len(given)
                and (spare >= blanks if has_star else spare == blanks)
                and spare_consonants >= consonants
                and spare_vowels >= vowels
                and spare_either >= consonants + vowels
                and _follows(letters, at, stop, steps)
            )
        found[row] = fits
