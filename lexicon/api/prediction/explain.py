"""Why a gloss came out as it did."""

from __future__ import annotations

import html
import textwrap
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from lexicon.api.handle import Handle
from lexicon.api.prediction.maxids import Outcome, chosen_hits
from lexicon.api.prediction.methods import Options, predictor
from lexicon.checks import check_gloss
from lexicon.display import cell, html_table, text_table
from lexicon.records import Floats, Sense

_BAR = 10
_SHORTEST_GLOSS = 24
_PARTS = {
    "composition": "the senses above",
    "encoder": "the pretrained encoder's reading",
    "words": "where other glosses with these words lead",
    "n-grams": "the same, for pieces of words",
    "pairs": "the same, for pairs of words",
    "mean": "what all vectors of the space share",
}


@dataclass(frozen=True, slots=True)
class Choice:
    """A word of a gloss, and the sense chosen for it.

    `via` is `stop` for a stop word and None for an unknown one. `candidates` counts `senses`.
    """

    token: str
    via: str | None
    candidates: int
    id: str | None
    word: str | None
    weight: float
    senses: tuple[Sense, ...] = field(default=(), repr=False, metadata={"detail": True})


class Explanation(list[Choice]):
    """The choices for a gloss, in its order. It prints as a table, in a notebook too.

    `vector` is the prediction. For the learned method, `parts` has each part's share of it.
    """

    def __init__(
        self, choices: Iterable[Choice], gloss: str, subject: str, vector: Floats, parts: dict[str, float]
    ) -> None:
        super().__init__(choices)
        self.gloss, self.vector, self.parts = gloss, vector, parts
        self._subject = subject

    def __repr__(self) -> str:
        return self.text()

    def text(self, width: int = 110, isolate: bool = False) -> str:
        columns, rows = self._table(_SHORTEST_GLOSS)
        taken = len(text_table(columns[:-1], [row[:-1] for row in rows]).splitlines()[1]) + 2
        table = text_table(*self._table(max(width - taken, _SHORTEST_GLOSS)), isolate=isolate)
        parts = [text_table(*self._parts())] if self.parts else []
        return "\n\n".join([cell(self.gloss), table, *parts, self._summary()])

    def details(self) -> dict[str, object]:
        """The choices and the parts, for JSON."""
        return {"gloss": self.gloss, "choices": list(self), "parts": self.parts}

    def _repr_html_(self) -> str:
        gloss, summary = html.escape(self.gloss), html.escape(self._summary())
        tables = html_table(*self._table(300)) + (html_table(*self._parts()) if self.parts else "")
        return f'<p dir="auto"><b>{gloss}</b></p>{tables}<p>{summary}</p>'

    def _parts(self) -> tuple[list[str], list[list[object]]]:
        largest = max(self.parts.values())
        rows: list[list[object]] = [
            [name, _bar(share, largest), _PARTS.get(name, "the prediction in the source's own space")]
            for name, share in self.parts.items()
        ]
        return ["part", "share", "is"], rows

    def _table(self, room: int) -> tuple[list[str], list[list[object]]]:
        heaviest = max((choice.weight for choice in self), default=0)
        rows: list[list[object]] = []
        for choice in self:
            if chosen := _chosen(choice):
                weight = _bar(choice.weight, heaviest)
                sense = f"{chosen.word}: {chosen.gloss[: 4 * room]}".strip(": ")
                marks = sum(map(bool, map(unicodedata.combining, sense[:room])))  # they take no room
                sense = textwrap.shorten(sense, room + marks, placeholder=" …")
                rows.append([choice.token, weight, choice.via, choice.candidates, choice.id, sense])
            else:
                rows.append([choice.token, None, "stop word" if choice.via else "unknown", None, None, None])
        return ["token", "weight", "via", "of", "id", "chosen sense"], rows

    def _summary(self) -> str:
        known = sum(choice.word is not None for choice in self)
        words = sum(choice.via != "stop" for choice in self)
        outcome = f"{known} of {words} words have senses" if known else "no word has a sense"
        return f"{self._subject}: {outcome}."


def _chosen(choice: Choice) -> Sense | None:
    return next((s for s in choice.senses if (s.id or None, s.word) == (choice.id, choice.word)), None)


def _bar(share: float, largest: float) -> str:
    return f"{share:4.0%} {'█' * round(_BAR * share / largest)}"


def explain(handle: Handle, gloss: str, name: str | None, options: Options) -> Explanation:
    check_gloss(gloss, "")
    with handle.snapshot() as snapshot:
        target = options.target_of(snapshot)
        space = target.space(name)
        outcome = predictor(handle, snapshot, space, options)([gloss])
        reading = outcome.reading
        places = reading.places[0].tolist()
        senses = snapshot.candidates(reading, space)
    chosen, choices = chosen_hits(outcome.composition).tolist(), []
    for place, hit, weight in zip(places, chosen, outcome.composition.weights.tolist(), strict=True):
        token, found = reading.tokens[place], senses[place]
        if hit < 0:
            choices.append(Choice(token, "stop" if reading.is_stop[place] else None, 0, None, None, 0.0))
        else:
            sense, candidates = found[int(reading.found.hits["sense"][hit])], tuple(found.values())
            choices.append(
                Choice(token, sense.via, len(found), sense.id or None, sense.word, weight, candidates)
            )
    subject = f"{target.name} {space.name}, by {options.label}"
    return Explanation(choices, gloss, subject, outcome.vectors[0], _shares(outcome))


def _shares(outcome: Outcome) -> dict[str, float]:
    """How much of the prediction's length each part supplies. A part that points against it is negative."""
    along = {name: float(part[0] @ outcome.vectors[0].astype(float)) for name, part in outcome.parts.items()}
    total = sum(along.values())
    return {name: value / total for name, value in along.items()} if total else {}
