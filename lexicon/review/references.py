"""Relations, and a gloss's "see X", that lead nowhere."""

import re
from collections.abc import Iterator

from lexicon.review.subject import Fault, Subject, quoted
from lexicon.text.spelling import normalized, unmarked

_SEE = "see also|also see|see|cf\\.|voir aussi|voir|véase también|véase|siehe auch|siehe|vedi|см\\."
_SEE_IN_ARABIC = "[اأ]نظر أيضا|[اأ]نظر|ينظر(?= ?:)|راجع(?= ?:)|(?<!\\()ن\\."
# It opens a sentence or a clause, and what it names runs to the end of that.
_REFERENCE = re.compile(
    rf"(?:^|(?<=[.;:,(\[\n،؛—–]))[ \t]*+(?P<verb>{_SEE}|{_SEE_IN_ARABIC}|^→)(?:\s*+:|\s)\s*+"
    r"(?P<targets>[^.;:()\[\]\n؛]{1,120}+)(?=[;)\]\n؛]|\.(?!\w)|$)",
    re.IGNORECASE,
)
_BETWEEN = re.compile(
    rf"(?:[,،]|\s(?:and|or|et|ou|und|oder|y|أو)(?=\s))(?:\s++(?:{_SEE}|compare|also)(?=\s))?"
)
_GOES_ON = re.compile(r"\. [a-z]{2}")  # after an abbreviation, as in "see esp. cats"
_AROUND = " .()[]\n"
_QUOTES = " \"'`‘’“”«»*"
# A reference to something that is no entry: a numbered work, an address, a part of the book.
_ELSEWHERE = re.compile(
    r"(?i)\d|[/@_]|\b(above|below|here|there|under|for|page|section|chapter|appendix|figure|table|note|notes"
    r"|documentation|docs|manual|wikipedia|أعلاه|أدناه)\b"
)
_MOST_WORDS = 4
_LONGEST_HEADWORD = 60


def broken_relations(subject: Subject) -> Iterator[Fault]:
    for place, sense in enumerate(subject.senses):
        for relation in sense.relations:
            if relation.target not in subject.places:
                yield Fault(
                    place, f"Its relation {relation.kind} leads to {relation.target}, which is no sense's id."
                )


def broken_references(subject: Subject) -> Iterator[Fault]:
    references = [
        (place, found["targets"].strip(_QUOTES), list(_targets(subject, found)))
        for place in range(len(subject.senses))
        for found in _references(subject, place)
    ]
    texts = [text for _, whole, targets in references for text in (whole, *targets)]
    entries = subject.look_up(texts, may_be_related=True)
    for place, whole, targets in references:
        if entries[whole]:
            continue
        # After a definition, it may mean another book, or be a sentence that starts with "see".
        is_doubtful = not only_refers(subject.senses[place].gloss)
        for target in targets:
            words = normalized(target).split()
            if (
                not words
                or len(words) > _MOST_WORDS
                or words[0] in subject.stop_words
                or (is_doubtful and not subject.stop_words.isdisjoint(map(normalized, target.split())))
                or _ELSEWHERE.search(target)
            ):
                break
            if not entries[target] and not (len(words) > 1 and subject.is_name(target)):
                written = target if target.isascii() else subject.as_written(place, normalized(target))
                message = f"The gloss refers to {quoted(written)}, which has no entry."
                yield Fault(place, message, is_doubtful=is_doubtful)


def only_refers(gloss: str) -> bool:
    return bool(_REFERENCE.fullmatch(unmarked(gloss).strip(_AROUND)))


def refers_to_another(subject: Subject, place: int) -> bool:
    """Whether a gloss is only a reference, and not one to its own sense."""
    found = _REFERENCE.fullmatch(unmarked(subject.senses[place].gloss).strip(_AROUND))
    return bool(found and normalized(found["targets"]) not in subject.word_keys[place])


def _references(subject: Subject, place: int) -> Iterator[re.Match[str]]:
    sense = subject.senses[place]
    for found in _REFERENCE.finditer(unmarked(sense.gloss)):
        # A verb may be defined as "see clearly".
        is_plain = found["verb"].lower() in ("see", "voir") and found[0].count(":") == 0
        if not (
            is_plain and sense.pos == "verb" and found["targets"].strip() == found["targets"].strip(_QUOTES)
        ):
            yield found


def _targets(subject: Subject, reference: re.Match[str]) -> Iterator[str]:
    """What a reference lists, but for headwords, which may have a comma, an "and" or a full stop in them."""
    gloss, (start, end) = reference.string, reference.span("targets")
    words = normalized(gloss[start : end + _LONGEST_HEADWORD]).split()
    gaps = [gap.span() for gap in _BETWEEN.finditer(gloss, start, end)]
    covered = 0
    for first, last in zip([start, *(b for _, b in gaps)], [*(a for a, _ in gaps), end], strict=True):
        before, upto = (len(normalized(gloss[start:at]).split()) for at in (first, last))
        ends = range(max(upto, before + 1), len(words) + 1)
        covered = max([covered, *(at for at in ends if " ".join(words[before:at]) in subject.senses_by_key)])
        target = gloss[first:last].strip(_QUOTES)
        if upto > covered and (len(target) > 1 or target.isupper()) and not _GOES_ON.match(gloss, last):
            yield target
