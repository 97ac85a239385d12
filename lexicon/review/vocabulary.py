"""The words of glosses: a sense's own, those that define each other, and those with no entry."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from rapidfuzz.distance import Indel

from lexicon.review.references import refers_to_another
from lexicon.review.subject import Fault, Subject, quoted
from lexicon.text.marks import VOWELS, letters
from lexicon.text.spelling import normalized, script_of

# A glossary's entry often opens with its term: "A pod is…".
_COPULAS = frozenset(
    """is are was can refers refer means mean describes denotes stands equal equals
    هو هي est ist es""".split()
)
_CONDITIONS = frozenset(("if", "iff"))  # "A number is even if…"
_RELATIVES = frozenset("that which who whose where when الذي التي qui que".split())
_WITHOUT_VOWELS = ("ARABIC", "HEBREW")
_IDLE = frozenset("all called compare example like many refer refers see use used using".split())
_LONGEST_DEFINITION = 15
"""Words and phrases. A longer gloss is an article, and an article names its subject."""
_SHORT_DEFINITION = 5
_LONGEST_CIRCLE = 6
_MOST_VISITS = 1_000
_LEAST_USES = 3
_MOST_UNDEFINED = 25
_MOST_LACKING = 1 / 3
"""Of the words in glosses, the share without an entry, in a dictionary that means to define them all."""


def own_words(subject: Subject) -> Iterator[Fault]:
    """A gloss may well use another sense of its word, as that of the verb "water" does."""
    reading = subject.reading
    using = {
        place: (unit, word)
        for place, units in enumerate(reading.defining)
        if len(units) + len(reading.rest[place]) <= _LONGEST_DEFINITION
        for unit in reversed(units[:_SHORT_DEFINITION])
        if place in reading.senses[unit] and (word := _own_word(subject, place, unit))
        if not refers_to_another(subject, place)
    }
    for place, (unit, word) in using.items():
        if all(other in using for other in reading.senses[unit]) and _defines(subject, place, unit):
            written, gloss = quoted(subject.as_written(place, unit)), quoted(subject.senses[place].gloss)
            yield Fault(place, f"The gloss uses its own word, {written}: {gloss}", word)


def _own_word(subject: Subject, place: int, unit: str) -> str | None:
    """The headword that a word of its gloss is a form of. A name is often that of something else too."""
    keys = subject.word_keys[place]
    # A further headword that is a phrase, such as "capital of Malawi", is itself a description.
    if unit.isdecimal() or (" " in unit and unit != keys[0]):
        return None
    at = max(range(len(keys)), key=lambda at: Indel.normalized_similarity(keys[at], unit))
    word = subject.words[place][at]
    if script_of(unit[0]) in _WITHOUT_VOWELS and not _spells(subject.as_written(place, unit), word, keys[at]):
        return None
    return None if subject.is_name(word) else word


def _spells(token: str, word: str, key: str) -> bool:
    """Whether a token has a word's letters, and no other vowels. If not, it may be any word of that root."""
    if (start := normalized(token).find(key)) < 0:
        return False
    pairs = zip(letters(token)[start + 1 :], letters(word)[1:-1], strict=False)
    return all(ours & theirs & VOWELS or not (ours & VOWELS and theirs & VOWELS) for ours, theirs in pairs)


def _defines(subject: Subject, place: int, unit: str) -> bool:
    """Whether a word is in the first clause of a gloss, and is not what a whole sentence is about."""
    clause = normalized(re.split("[;؛]", subject.reading.sentences[place], maxsplit=1)[0])
    before, found, after = f" {clause} ".partition(f" {unit}")
    following = list(takewhile(lambda word: word not in _RELATIVES, after.split()))
    opens = all(word in subject.stop_words or word.isdecimal() for word in before.split())
    is_subject = not _COPULAS.isdisjoint(following if opens else following[:2])
    if _COPULAS.isdisjoint(before.split()):
        return bool(found) and not is_subject
    return bool(found) and _CONDITIONS.isdisjoint(after.split())


def circles(subject: Subject) -> Iterator[Fault]:
    """Every dictionary goes round in the end. A circle matters if it is short, and so are its glosses.

    Names are left out: a book is rightly defined by its author, and the author by the book.
    """
    reading = subject.reading
    short = {
        place: units
        for place, units in enumerate(reading.defining)
        if len(units) <= _SHORT_DEFINITION and not subject.is_name(subject.word(place))
    }

    def meant(place: int, unit: str) -> list[int]:
        """Of a word with several senses, only a bare synonym is sure to mean one that is a bare synonym."""
        if place in (senses := reading.senses[unit]):
            return []
        if len(senses) == 1:
            return senses
        return [other for other in senses if len(short[place]) == 1 == len(reading.defining[other])]

    edges = {
        place: [o for unit in units for o in meant(place, unit) if o in short]
        for place, units in short.items()
    }
    reported: set[int] = set()
    for place in edges:
        if place not in reported and (circle := _shortest_circle(place, edges, reported)):
            reported.update(circle)
            words = " → ".join(subject.word(each) for each in (*circle, place))
            glosses = ", ".join(quoted(subject.senses[each].gloss, 50) for each in circle)
            yield Fault(place, f"These are defined by each other: {words}. Their glosses are {glosses}")


def _shortest_circle(start: int, edges: dict[int, list[int]], avoided: set[int]) -> list[int] | None:
    paths, seen = [[start]], {start}
    for path in paths:
        for following in edges[path[-1]]:
            if following == start:
                return path
            if following not in seen and following not in avoided and len(path) < _LONGEST_CIRCLE:
                seen.add(following)
                paths.append([*path, following])
        if len(paths) > _MOST_VISITS:
            break
    return None


def undefined(subject: Subject) -> Iterator[Fault]:
    """Only words in the script of the headwords: a bilingual dictionary defines only one language."""
    reading = subject.reading
    glosses = {key: place for place, key in enumerate(subject.gloss_keys)}.values()
    users: dict[str, set[int]] = defaultdict(set)
    defined = 0
    for place in glosses:
        for unit in (*reading.defining[place], *reading.rest[place]):
            if reading.senses[unit]:
                defined += 1
            elif len(unit) > 2 and unit.isalpha() and unit not in _IDLE:
                users[unit].add(place)
    for plural in [word for word in users if word.endswith("s") and word[:-1] in users]:
        users[plural[:-1]] |= users.pop(plural)
    frequent = [w for w in users if len(users[w]) >= _LEAST_USES and script_of(w[0]) == subject.script]
    commonest = {
        word: word if word.isascii() else subject.as_written(min(users[word]), word)
        for word in sorted(frequent, key=lambda word: (-len(users[word]), word))[:_MOST_UNDEFINED]
    }
    lacking = sum(len(users[word]) for word in frequent)
    if len(frequent) > _MOST_UNDEFINED and lacking > _MOST_LACKING * (lacking + defined):
        listed = ", ".join(f"{written} ({len(users[word]):,})" for word, written in commonest.items())
        cause = "The dictionary does not define the everyday words of its glosses, as is usual for one field"
        yield Fault(None, f"{cause}. Those in the most glosses are {listed}.", next(iter(commonest.values())))
        return
    for word, written in commonest.items():
        uses, example = len(users[word]), subject.named(min(users[word]))
        yield Fault(
            None, f"It has no entry, and {uses:,} glosses use it, such as that of {example}.", written
        )
