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
_BETWEEN = re.compile(r"[,،]| (?:and|or|et|ou|und|oder|y|أو) ")
_QUOTES = " \"'`‘’“”«»*"
# A reference to something that is no entry: a numbered work, an address, a part of the book.
_ELSEWHERE = re.compile(
    r"(?i)\d|[/@_]|\b(above|below|here|there|under|for|page|section|chapter|appendix|figure|table|note|notes"
    r"|documentation|docs|manual|wikipedia|أعلاه|أدناه)\b"
)
_MOST_WORDS = 4


def broken_relations(subject: Subject) -> Iterator[Fault]:
    for place, sense in enumerate(subject.senses):
        for relation in sense.relations:
            if relation.target not in subject.places:
                yield Fault(
                    place, f"Its relation {relation.kind} leads to {relation.target}, which is no sense's id."
                )


def broken_references(subject: Subject) -> Iterator[Fault]:
    references = [
        (place, text) for place in range(len(subject.senses)) for text in _references(subject, place)
    ]
    texts = [text for _, whole in references for text in (whole, *_targets(whole))]
    found = subject.look_up(texts, may_be_related=True)
    for place, whole in references:
        if found[whole]:
            continue
        for target in _targets(whole):
            words = normalized(target).split()
            if (
                not words
                or len(words) > _MOST_WORDS
                or words[0] in subject.stop_words
                or _ELSEWHERE.search(target)
            ):
                break
            is_title = len(words) > 1 and subject.is_name(target)
            if not found[target] and not is_title and normalized(target) not in subject.senses_by_key:
                # After a definition, it may mean another book.
                written = target if target.isascii() else subject.as_written(place, normalized(target))
                message = f"The gloss refers to {quoted(written)}, which has no entry."
                yield Fault(place, message, is_doubtful=not only_refers(subject.senses[place].gloss))


def only_refers(gloss: str) -> bool:
    return bool(_REFERENCE.fullmatch(unmarked(gloss).strip(" .()[]\n")))


def _references(subject: Subject, place: int) -> Iterator[str]:
    sense = subject.senses[place]
    for found in _REFERENCE.finditer(unmarked(sense.gloss)):
        # A verb may be defined as "see clearly".
        is_plain = found["verb"].lower() in ("see", "voir") and found[0].count(":") == 0
        if not (
            is_plain and sense.pos == "verb" and found["targets"].strip() == found["targets"].strip(_QUOTES)
        ):
            yield found["targets"].strip(_QUOTES)


def _targets(text: str) -> list[str]:
    return [
        target for part in _BETWEEN.split(text) if len(target := part.strip(_QUOTES)) > 1 or target.isupper()
    ]
