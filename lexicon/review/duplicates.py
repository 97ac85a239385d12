"""Senses that say the same, or nearly the same."""

from __future__ import annotations

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from rapidfuzz.distance import OSA, LCSseq

from lexicon.review.entries import lacks_gloss
from lexicon.review.references import only_refers
from lexicon.review.subject import Fault, Subject, quoted
from lexicon.text.spelling import normalized, usual_script
from lexicon.text.tokens import tokenize

_LEAST_OVERLAP = 0.6
"""Of two glosses' words, the share that both have, for them to be compared at all."""
_OVERLAP_OF_TWO_WORDS = 0.8
_LEAST_WORDS = 3
_NEIGHBOURS = 20
"""How many earlier glosses with a word a gloss is compared with. It keeps the time linear."""
_STEM_LETTERS = 6
_MOST_QUOTED = 6
_LONGEST_TRANSLATION = 4
_MOST_SYNONYMS = 20
# Words that turn a meaning round.
_CONTRASTS = frozenset(
    """no not non without never cannot before after above below over under up down into out from to toward
    towards off more less most least he she his her behind beside male female left right north south east west
    increase decrease one two three four five six seven eight nine ten first last positive negative
    eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
    large small twenty thirty forty fifty sixty seventy eighty ninety hundred thousand high low upper lower
    لا غير عدم ليس لم بلا دون قبل بعد فوق تحت
    ne pas sans nicht ohne kein sin senza не без""".split()
)


def repeated(subject: Subject) -> Iterator[Fault]:
    """Senses that differ in their other headwords, or in their relations, may be meant to be two."""
    for group in _groups(subject):
        first: dict[tuple[str, str | None], int] = {}
        for place in group:
            sense, words = subject.senses[place], subject.words[place]
            earlier = {word: first.setdefault((word.casefold(), sense.pos), place) for word in words}
            if word := next((word for word in words if earlier[word] != place), None):
                other = earlier[word]
                differ = (
                    set(words) != set(subject.words[other])
                    or sense.relations != subject.senses[other].relations
                )
                yield Fault(place, f"It repeats {subject.named(other)}: {quoted(sense.gloss)}", word, differ)


def shared(subject: Subject) -> Iterator[Fault]:
    """One finding for each gloss, however many senses have it."""
    repeats = {fault.sense for fault in repeated(subject)}
    for group in sorted(_groups(subject), key=len, reverse=True):
        places = [place for place in group if place not in repeats]
        if len(places) > 1 and not _makes_synonyms(subject, places):
            others = ", ".join(map(subject.named, places[:-1][:3]))
            more = f" and {len(places) - 4:,} more" * (len(places) > 4)
            gloss = quoted(subject.senses[places[-1]].gloss)
            yield Fault(places[-1], f"It has the same gloss as {others}{more}: {gloss}")


def _makes_synonyms(subject: Subject, places: list[int]) -> bool:
    """Whether a gloss is a reference, a headword or a translation, which a few words may rightly share."""
    key = subject.gloss_keys[places[0]]
    if only_refers(subject.senses[places[0]].gloss):
        return True
    is_foreign = usual_script([key]) not in (None, subject.script)
    is_translation = is_foreign and key.count(" ") < _LONGEST_TRANSLATION
    return len(places) <= _MOST_SYNONYMS and (is_translation or key in subject.senses_by_key)


def _groups(subject: Subject) -> list[list[int]]:
    groups = defaultdict(list)
    for place, key in enumerate(subject.gloss_keys):
        groups[key or subject.senses[place].gloss].append(place)
    return [g for g in groups.values() if len(g) > 1 and not lacks_gloss(subject.senses[g[0]].gloss)]


def nearly_repeated(subject: Subject) -> Iterator[Fault]:
    idle = subject.stop_words - _CONTRASTS
    firsts = sorted({key: place for place, key in reversed(list(enumerate(subject.gloss_keys)))}.values())
    stems = {
        place: [_stem(w) for w in subject.gloss_keys[place].split() if w not in idle] for place in firsts
    }
    reported = set()
    for place, other in _overlapping({place: frozenset(words) for place, words in stems.items()}):
        if place not in reported and _say_the_same(subject, place, other, stems[place], stems[other]):
            reported.add(place)
            ours, theirs = (quoted(subject.senses[each].gloss) for each in (place, other))
            differing = [
                quoted(subject.as_written(each, word))
                for each, rival in ((place, other), (other, place))
                for word in dict.fromkeys(subject.gloss_keys[each].split())
                if word not in idle and _stem(word) not in stems[rival]
            ]
            apart = f". They differ in {', '.join(differing[:_MOST_QUOTED])}." if differing else ""
            yield Fault(place, f"{ours} is nearly the gloss of {subject.named(other)}: {theirs}{apart}")


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM_LETTERS] if word.isalpha() else word


_CONTRASTING_STEMS = frozenset(map(_stem, _CONTRASTS))


def _overlapping(sets: dict[int, frozenset[str]]) -> Iterator[tuple[int, int]]:
    """Two sets that overlap enough share one of their rarest words, so only those are indexed."""
    counts = Counter(chain.from_iterable(sets.values()))
    rank = {word: at for at, word in enumerate(sorted(counts, key=lambda word: (counts[word], word)))}
    holders: dict[str, list[int]] = defaultdict(list)
    for place, words in sets.items():
        size = len(words)
        rarest = sorted(words, key=rank.__getitem__)[: size - math.ceil(_LEAST_OVERLAP * size) + 1]
        for other in sorted({other for word in rarest for other in holders[word][-_NEIGHBOURS:]}):
            both = len(words & sets[other])
            if both >= _LEAST_OVERLAP * (size + len(sets[other]) - both):
                yield place, other
        for word in rarest:
            holders[word].append(place)


def _say_the_same(subject: Subject, place: int, other: int, ours: list[str], theirs: list[str]) -> bool:
    """Glosses of different words are often made to one pattern, and the word that differs is their point."""
    sense, rival = subject.senses[place], subject.senses[other]
    targets = {relation.target for relation in (*sense.relations, *rival.relations)}
    if sense.pos != rival.pos or not targets.isdisjoint((sense.id, rival.id)):
        return False
    only_ours, only_theirs = set(ours) - set(theirs), set(theirs) - set(ours)
    differing, both = only_ours | only_theirs, len(set(ours) & set(theirs))
    contrasts = (Counter(stem for stem in each if stem in _CONTRASTING_STEMS) for each in (ours, theirs))
    if (
        operator.ne(*contrasts)
        or not all(map(str.isalpha, differing))
        or _differ_in_a_name(subject, place, other)
    ):
        return False
    our_kinds, their_kinds = (
        {r.target for r in each.relations if "hypernym" in r.kind} for each in (sense, rival)
    )
    if differing and our_kinds and their_kinds and our_kinds.isdisjoint(their_kinds):
        return False  # as an act and its result are
    is_slip = (
        len(only_ours) == len(only_theirs) == 1
        and min(map(len, differing)) > 4
        and OSA.distance(*differing) < 2
    )
    # What differs between two of a kind is what tells them apart.
    are_sisters = bool(our_kinds & their_kinds) and not is_slip
    if not subject.spellings(place).isdisjoint(subject.spellings(other)):
        if only_ours and only_theirs:
            return both > _LEAST_WORDS and not are_sisters
        return both >= _LEAST_WORDS or not differing
    if (differing and are_sisters) or any(subject.is_name(subject.word(each)) for each in (place, other)):
        return False
    if both < _LEAST_WORDS or LCSseq.similarity(ours, theirs) < both or _has_own_point(subject, place, other):
        return False
    return is_slip or both >= _OVERLAP_OF_TWO_WORDS * (both + len(differing))


def _differ_in_a_name(subject: Subject, place: int, other: int) -> bool:
    ours, theirs = (tokenize(subject.senses[each].gloss) for each in (place, other))
    differing = set(subject.gloss_keys[place].split()) ^ set(subject.gloss_keys[other].split())
    names = (normalized(token) for token in (*ours[1:], *theirs[1:]) if token[0].isupper())
    return not (differing - subject.stop_words).isdisjoint(names)


def _has_own_point(subject: Subject, place: int, other: int) -> bool:
    """Whether the glosses differ in a word that is akin to one of their headwords."""
    differing = set(subject.gloss_keys[place].split()) ^ set(subject.gloss_keys[other].split())
    own = {word[:4] for key in (*subject.word_keys[place], *subject.word_keys[other]) for word in key.split()}
    return any(word[:4] in own for word in differing - subject.stop_words)
