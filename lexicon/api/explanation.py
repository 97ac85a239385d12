"""Why a gloss came out as it did."""

from __future__ import annotations

import html
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field

from lexicon.api import prediction
from lexicon.api.handle import Handle
from lexicon.records import Floats, Sense
from lexicon.tables import cell, html_table, text_table

_BAR = 10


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
    """The choices for a gloss, in its order. It prints as a table, in a notebook too."""

    def __init__(self, choices: Iterable[Choice], gloss: str, subject: str, vector: Floats) -> None:
        super().__init__(choices)
        self.gloss, self.vector = gloss, vector
        self._subject = subject

    def __repr__(self) -> str:
        return self.text()

    def text(self, width: int = 110, isolate: bool = False) -> str:
        table = text_table(*self._table(max(width - 68, 30)), isolate=isolate)
        return f"{cell(self.gloss)}\n\n{table}\n\n{self._summary()}"

    def _repr_html_(self) -> str:
        gloss, summary = html.escape(self.gloss), html.escape(self._summary())
        return f'<p dir="auto"><b>{gloss}</b></p>{html_table(*self._table(300))}<p>{summary}</p>'

    def _table(self, room: int) -> tuple[list[str], list[list[object]]]:
        heaviest = max((choice.weight for choice in self), default=0)
        rows: list[list[object]] = []
        for choice in self:
            if chosen := next(
                (
                    sense
                    for sense in choice.senses
                    if (sense.id or None, sense.word) == (choice.id, choice.word)
                ),
                None,
            ):
                weight = f"{choice.weight:4.0%} {'█' * max(round(_BAR * choice.weight / heaviest), 1)}"
                gloss = textwrap.shorten(chosen.gloss[: 4 * room], room, placeholder=" …")
                sense = f"{chosen.word}: {gloss}".strip(": ")
                rows.append([choice.token, weight, choice.via, choice.candidates, choice.id, sense])
            else:
                rows.append([choice.token, None, "stop word" if choice.via else "unknown", None, None, None])
        return ["token", "weight", "via", "of", "id", "chosen sense"], rows

    def _summary(self) -> str:
        known = sum(choice.word is not None for choice in self)
        words = sum(choice.via != "stop" for choice in self)
        outcome = f"{known} of {words} words known" if known else "no word is known, so it gives the mean"
        return f"{self._subject}: {outcome}."


def explain(handle: Handle, gloss: str, name: str | None, options: prediction.Options) -> Explanation:
    prediction.check_gloss(gloss, "")
    with handle.snapshot() as snapshot:
        space = snapshot.header.space(name)
        reading = snapshot.read([gloss], space)
        composition = prediction.composed(handle, snapshot, reading, space)
        senses = snapshot.senses([reading.words[place] for place in reading.glosses[0]])
    lists, choices = composition.candidates, []
    for place, by_number, row, weight in zip(
        reading.glosses[0], senses, composition.chosen, composition.weights.tolist(), strict=True
    ):
        word = reading.words[place]
        if row < 0:
            choices.append(Choice(word.token, "stop" if word.is_stop else None, 0, None, None, 0.0))
            continue
        rows = lists.rows[lists.list_starts[place] : lists.list_starts[place + 1]]
        sense = by_number[word.hits[int((rows == row).argmax())][4]]
        candidates = tuple(by_number.values())
        choices.append(
            Choice(word.token, sense.via, len(candidates), sense.id or None, sense.word, weight, candidates)
        )
    return Explanation(choices, gloss, f"{handle.name}, {space.name}, maxids", composition.vectors[0])
