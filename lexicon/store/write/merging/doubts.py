"""What speaks against an update, which is then refused, and what its user should know of one that is made."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from lexicon.errors import ConflictError, option, tell
from lexicon.formats.stamps import MARK
from lexicon.formats.tables.columns import DETAILS
from lexicon.records import Entry
from lexicon.store import fields
from lexicon.store.read import history
from lexicon.store.write import conflicts
from lexicon.store.write.journal import Journal
from lexicon.store.write.merging.copies import Copy
from lexicon.store.write.merging.origin import Origin
from lexicon.text.spelling import normalized

_FEW = 5
_SAMPLE = 20


class Sizes(NamedTuple):
    """How many senses the dictionary, the base and the file have."""

    ours: int
    base: int
    theirs: int


class Doubts:
    def __init__(self, journal: Journal, force: bool) -> None:
        self._journal, self._force = journal, force
        self.conflicts: list[str] = []
        self.overwritten: list[str] = []
        self.deleted_columns: dict[str, None] = {}
        self._displaced: list[str] = []
        """The senses whose ids the source gives to others, as any other list numbered from 1 does."""
        self._garbled: list[str] = []
        self._echoed: list[str] = []
        """The senses where the file has an edit that was made in Lexicon."""

    def compare(self, id: str, base: Entry, row: Entry) -> None:
        for found, differs in (self._displaced, _is_another), (self._garbled, _is_garbled):
            if differs(base, row):
                found.append(conflicts.named(id, history.first_word(base)))

    def seek_echo(self, id: str, base: Entry | None, ours: Entry | None, theirs: Entry | None) -> None:
        """Note a row that has a value that users gave its sense since the base."""
        edits, there = fields.patch(base, ours), fields.fields(theirs)
        if any(name in there and value == [there[name]] for name, value in edits.items()):
            self._echoed.append(conflicts.named(id, history.first_word(ours)))

    def refuse_garbled(self, source: str) -> None:
        if self._garbled and not self._force:
            raise ConflictError(
                f"Nothing was imported: {source} has question marks in place of letters, in"
                f" {conflicts.some(self._garbled, len(self._garbled))}. It was probably saved in an encoding"
                " that lacks them. Save it from the original as xlsx or as CSV UTF-8, or make its edits in a"
                " new export."
            )

    def refuse_losses(self, removed: Sequence[str], sizes: Sizes, source: str) -> None:
        name, count = self._journal.header.name, len(removed) + len(self._displaced)
        if self._force or count <= max(min(sizes.base, sizes.ours) / 2, _FEW):
            return
        some = conflicts.some(chain(self._displaced, self._words(removed)), count)
        what = "remove, or overwrite with other words," if self._displaced else "remove"
        raise ConflictError(
            f"The update would {what} {count:,} of the {sizes.ours:,} senses of {name!r}: {some}."
            f" {source} has {sizes.theirs:,}, so it may be cut short, or the wrong file. Nothing was"
            f" imported. If it is right, give {option('force')}, which makes the dictionary equal to it;"
            f" with {option('dry_run')} that only shows the difference."
        )

    def refuse_unmarked_export(self, origin: Origin) -> None:
        """As the base, it would make every edit in it the source's own, for the next update to undo."""
        header = self._journal.header
        is_known = origin.stamps or origin.stated is not None or origin.source == header.source
        if is_known or self._force or self._journal.base is None:
            return
        if own := [name for name in (DETAILS, MARK) if name in origin.header]:
            sign = f"the column {own[0]}"
        elif self._echoed and origin.has_export_columns:
            sign = f"an export's columns, and your edits of {conflicts.some(self._echoed, len(self._echoed))}"
        else:
            return
        raise ConflictError(
            f"Nothing was imported: {origin.source} has {sign}, but nothing under {MARK} to say when it was"
            f" exported. If it is an export of {header.name!r}, give {option('exported_at', 'CHANGE')} with"
            " the last change before it was written, which `log` shows. If it is a new version of"
            f" {header.source}, give {option('exported_at', 'none')}: later updates may then undo the edits"
            " that it holds."
        )

    def refuse_conflicts(self, origin: Origin, exported_at: int | None, copies: Iterable[Copy]) -> None:
        """`copies` are the earlier ones of the export that the file was not taken to continue."""
        if not self.conflicts:
            return
        source = origin.source
        since = "the last import" if exported_at is None else f"its export at change {exported_at}"
        hints = [
            f" If {source} is the file of change {copy.last.change}, edited further, then `revert`"
            f" {copy.to_revert} and import it again."
            for copy in copies
            if copy.redone and copy.may_be_continued
        ]
        if origin.has_export_columns and not origin.stamps and origin.stated is None:
            hints.append(f" If {source} is an export that has lost {MARK}, give {option('exported_at')}.")
        raise conflicts.refusal(
            f"Nothing was imported: since {since}, {source} and the dictionary"
            f" {self._journal.header.name!r} have both changed the same field.",
            self.conflicts,
            "Make the two agree, in the file or with `edit`, and import again. Or give"
            f" {option('force')}, which makes the whole dictionary equal to the file.{''.join(hints[:1])}",
        )

    def tell_of_columns(self, source: str) -> None:
        if names := self.deleted_columns:
            tell(
                f"{source} lacks these columns of the export, so what they held stays as it was:"
                f" {conflicts.some(names, len(names))}. To remove a field, keep its column and empty its"
                " cells."
            )

    def tell_of_namesakes(self, ids: Sequence[str], source: str) -> None:
        if ids and not self._force:
            tell(
                f"{source} brings words that were also added in Lexicon, with other definitions, so both"
                f" senses stay: {conflicts.some(self._words(ids), len(ids))}. Where they mean the same,"
                " `remove` the id in brackets."
            )

    def tell_of_blindness(self, lacked: Sequence[str], source: str) -> None:
        facts = [
            f"{fact} ({len(ids):,}): {conflicts.some(self._words(ids), len(ids))}."
            for ids, fact in [
                (lacked, f"Kept, though {source} lacks them"),
                (self.overwritten, "Changed to what the file says"),
            ]
            if ids
        ]
        if facts:
            cause = (
                f"{self._journal.header.name!r} is older than its history, so this first update cannot tell"
                " the senses that were imported from those that were added by hand."
            )
            remedy = f"`remove` removes a sense, `revert` undoes a change, and {option('force')} keeps none."
            tell(" ".join(chain([cause], facts, [remedy])))

    def _words(self, ids: Sequence[str]) -> Iterator[str]:
        for id, held in self._journal.read(ids[:_SAMPLE]).items():
            yield conflicts.named(id, history.first_word(held.entry))


def _is_garbled(old: Entry, new: Entry) -> bool:
    """Whether a text has only lost letters beyond ASCII, as in a spreadsheet's plain CSV."""
    texts = chain(
        [(old.gloss, new.gloss)],
        ((was.word, now.word) for was, now in zip(old.headwords, new.headwords, strict=False)),
        zip(old.examples, new.examples, strict=False),
        ((was, now) for name, was in old.extra.items() if isinstance(now := new.extra.get(name), str)),
    )
    for was, now in texts:
        if "?" in now and isinstance(was, str) and len(was) == len(now):
            lost = {(a, b) for a, b in zip(was, now, strict=True) if a != b}
            if any(a.isalpha() and b == "?" for a, b in lost) and not any(a.isascii() for a, _ in lost):
                return True
    return False


def _is_another(old: Entry, new: Entry) -> bool:
    """Whether a row has nothing of a sense's wording. A new spelling of a word is the same word."""
    if old.gloss == new.gloss or not old.headwords:
        return False
    old_keys, new_keys = ({normalized(headword.word) for headword in each.headwords} for each in (old, new))
    return old_keys.isdisjoint(new_keys)
