"""Updating a dictionary from a source: what only the source changed is taken, and what only users did stays.

The base of the comparison is what the last import brought. For an export it is the change at which the
export was written, and its edits count as users' edits, which a later import of the source leaves alone.
When the same copy of it comes back again, the base also has the edits that the copy brought before.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import orjson

from lexicon.formats.exchange.edits import Completion, completion_of
from lexicon.formats.files.spool import Spool
from lexicon.formats.tables.columns import DETAILS
from lexicon.formats.tables.deleted_columns import deleted_columns, with_columns, with_details
from lexicon.records import Entry
from lexicon.store import fields
from lexicon.store.batches import batched
from lexicon.store.read import history
from lexicon.store.read.catalog import FROM_SOURCE
from lexicon.store.read.history import Held
from lexicon.store.write import conflicts
from lexicon.store.write.identity import digest, name_of
from lexicon.store.write.journal import Journal, Rewrite, has_same_text
from lexicon.store.write.lemmas import lemmas_of, with_lemmas
from lexicon.store.write.merging.copies import Copy, earlier_copies, tell_of_copies
from lexicon.store.write.merging.doubts import Doubts, Sizes
from lexicon.store.write.merging.origin import Origin
from lexicon.store.write.merging.pairing import Pairing, Row, Wording, interleaved

_MOST_NAMED = 10


class Merge:
    """`take` each batch, then `finish`. Nothing is written before, since an export's stamp may come late."""

    def __init__(self, journal: Journal, spool: Spool[tuple[int, Entry]], force: bool) -> None:
        self._journal, self._spool, self._force = journal, spool, force
        stored = sorted(journal.writer.run("sense_digests", journal.header.number), key=lambda row: row[2])
        self._ours: dict[str, bytes] = {id: content for id, _, _, content in stored}
        self._places: dict[str, tuple[int, int]] = {id: (number, place) for id, number, place, _ in stored}
        self._twins = {content: id for id, content in self._ours.items()}
        self._rows: list[Row] = []
        self._spooled: set[int] = set()
        self._dimensions: dict[str, int] = {}
        self._diverged: dict[str, bytes | None] = {}
        self._completion: Completion | None = None
        self._copies: list[Copy] = []
        self._continued: Copy | None = None
        self._header: Collection[str] = ()
        self._doubts = Doubts(journal, force)
        self.exported_at: int | None = None
        self.reordered = False
        self.removed_words: list[str] = []

    def take(self, entries: Iterable[Entry]) -> None:
        """A row that equals a stored sense can be read back from it. The others wait on disk."""
        spaces = self._journal.header.spaces.keys()
        for entry in entries:
            content = digest(entry)
            if content not in self._twins or not entry.vectors.keys() <= spaces:
                self._set_aside(len(self._rows), entry)
            for space, vector in entry.vectors.items():
                self._dimensions.setdefault(space, len(vector))
            self._rows.append(Row(content, name_of(entry), entry.id is not None, entry.stored_id is not None))

    def finish(self, origin: Origin) -> None:
        journal, source, self._header = self._journal, origin.source, origin.header
        self.exported_at, doubts = origin.change(journal, self._force), self._doubts
        is_blind = journal.base is None and self.exported_at is None and not self._force
        base = self._base_digests()
        if self.exported_at is not None:
            self._completion = completion_of(origin.stamps, journal.header.language, base)
            base = self._resume(self.exported_at, base, source)
        pairing = self._paired(base)
        ids = pairing.finish()
        gone = [id for id in pairing.left_senses() if self._force or id in base or id in pairing.superseded]
        removed = [id for id in gone if id in self._ours]
        sizes = Sizes(len(self._ours), len(base), len(self._rows))
        doubts.refuse_losses(removed, sizes, source)
        if not is_blind:
            first = journal.read(removed[:_MOST_NAMED])
            self.removed_words = [history.first_word(held.entry) or id for id, held in first.items()]

        self._read_back(ids)
        kept = {id for id in ids if self._force or id in self._ours or id not in base}
        positions = self._arrange(ids, kept | (self._ours.keys() - set(() if is_blind else gone)))
        journal.adopt_dimensions(self._dimensions)
        for rows in batched(self._spool):
            self._merge({ids[at]: entry for at, entry in rows}, positions)
        for batch in batched(gone):
            if is_blind:
                journal.write([(old, replace(old, base=None)) for old in journal.read(batch).values()])
            else:
                self._merge(dict.fromkeys(batch), positions, pairing.superseded)
        doubts.refuse_garbled(source)
        doubts.refuse_losses(removed, sizes, source)
        doubts.refuse_unmarked_export(origin)
        doubts.refuse_conflicts(origin, self.exported_at, [] if self._continued else self._copies)
        journal.drop_empty_spaces(self._dimensions)
        if self.exported_at is None:
            journal.base = journal.number
        if is_blind:
            doubts.tell_of_blindness(removed, source)
        tell_of_copies(self._copies, self._continued, source)
        doubts.tell_of_columns(source)
        doubts.tell_of_namesakes(pairing.namesakes, source)

    def _set_aside(self, at: int, entry: Entry) -> None:
        self._spool.add((at, entry))
        self._spooled.add(at)

    def _base_digests(self) -> dict[str, bytes]:
        run, number = self._journal.writer.run, self._journal.header.number
        if self.exported_at is None:
            rows = run("base_digests", number, orjson.dumps(fields.NO_SENSE).decode())
        else:
            rows = [] if self._force else run("digests_at_change", number, self.exported_at)
        self._diverged = {id: content if is_there else None for id, content, is_there in rows}
        return {id: content for id, content in (self._ours | self._diverged).items() if content is not None}

    def _resume(self, exported_at: int, base: dict[str, bytes], source: str) -> dict[str, bytes]:
        """The base, with the edits of the earlier imports that the file continues."""
        self._copies = [] if self._force else earlier_copies(self._journal, exported_at, source)
        if self._copies:
            self._compare_copies(base)
        self._continued = copy = next((each for each in self._copies if each.is_continued), None)
        follows = copy.last.changes if copy else []
        self._journal.about["export"] = {"at": exported_at, "source": source, "follows": follows}
        edited = copy.senses if copy else {}
        kept = {id: content for id, content in base.items() if id not in edited}
        return kept | {id: digest(sense) for id, (_, sense) in edited.items() if sense}

    def _compare_copies(self, base: Mapping[str, bytes]) -> None:
        exported = {id: sense for copy in self._copies for id, (sense, _) in copy.senses.items()}
        brought = {
            id: digest(e) for copy in self._copies for id, (old, e) in copy.senses.items() if e and not old
        }
        self._read_back(ids := self._paired({**base, **brought}).finish())
        rows = {
            id: self._completed(row, exported[id]) for at, row in self._spool if (id := ids[at]) in exported
        }
        for copy in self._copies:
            copy.compare(rows)

    def _bases(self, now: Mapping[str, Held]) -> dict[str, Entry | None]:
        if self.exported_at is None:
            return {id: held.base for id, held in now.items()}
        journal = self._journal
        steps = history.steps_since(journal.writer, journal.header, self.exported_at + 1, list(now))
        edited = self._continued.senses if self._continued else {}
        return {
            id: edited[id][1] if id in edited else history.undone(held.entry, steps[id])
            for id, held in now.items()
        }

    def _paired(self, base: Mapping[str, bytes]) -> Pairing:
        pairing = Pairing(self._rows, base, self._ours)
        pairing.by_content()
        pairing.by_id()
        if (left := set(pairing.left_rows())) and pairing.left_senses():
            senses = []
            for batch in batched(pairing.left_senses()):
                bases = self._bases(now := self._journal.read(batch))
                senses += [(id, Wording.of(e)) for id in batch for e in (bases[id], now[id].entry) if e]
            pairing.by_wording({at: Wording.of(entry) for at, entry in self._spool if at in left}, senses)
        return pairing

    def _read_back(self, ids: Sequence[str]) -> None:
        """Set aside the rows that equal one sense and are another, or whose sense differs from its base."""
        wanted = (
            (at, self._twins[row.digest])
            for at, (row, id) in enumerate(zip(self._rows, ids, strict=True))
            if at not in self._spooled and (self._ours.get(id) != row.digest or id in self._diverged)
        )
        for batch in batched(wanted):
            twins = self._journal.read(list({twin for _, twin in batch}))
            for at, twin in batch:
                if entry := twins[twin].entry:
                    self._set_aside(at, entry)

    def _arrange(self, ids: Sequence[str], kept: set[str]) -> dict[str, int]:
        """The senses trade their positions, so that of a removed one stays free for its return."""
        ours = list(self._ours)
        order = interleaved(ours, ids, kept) if self._keeps_order(ids) else interleaved(ids, ours, kept)
        held = [self._places[id][1] for id in order if id in self._places]
        places = sorted(held)
        self.reordered = places != held
        places += self._journal.changes.new_positions(len(order) - len(places))
        positions = dict(zip(order, places, strict=True))
        self._journal.move(
            {
                number: (old, positions[id])
                for id, (number, old) in self._places.items()
                if positions.get(id, old) != old
            }
        )
        return positions

    def _keeps_order(self, ids: Sequence[str]) -> bool:
        """Whether the source is an export whose rows are still in the order in which they were written."""
        if self.exported_at is None or self._force:
            return False
        then = dict(self._places.values())
        for moves in history.moves_since(self._journal.writer, self._journal.header, self.exported_at):
            then.update((number, old) for number, (old, _) in moves.items())
        old = (id for id in ids if id in self._places and self._diverged.get(id, b"") is not None)
        positions = [then[self._places[id][0]] for id in old]
        return positions == sorted(positions)

    def _merge(
        self, rows: Mapping[str, Entry | None], positions: Mapping[str, int], superseded: Iterable[str] = ()
    ) -> None:
        now = self._journal.read(list(rows))
        bases = self._bases(now) | {id: now[id].entry for id in superseded if id in now}
        rewrites: list[Rewrite] = []
        for id, old in now.items():
            base = old.entry if self._force else bases[id]
            if base and (row := rows[id]):
                self._doubts.compare(id, base, row)
            entry, theirs = self._outcome(id, base, old.entry, self._completed(rows[id], base))
            if self.exported_at is None and id in self._diverged:
                self._doubts.seek_echo(id, base, old.entry, theirs)
            base = theirs if self.exported_at is None else old.base
            if entry is not old.entry or base is not old.base:
                rewrites.append((old, replace(old, entry=entry, base=base, position=positions.get(id))))
            if self._journal.base is None and old.entry and entry and fields.patch(old.entry, entry):
                self._doubts.overwritten.append(id)
        if not self._doubts.conflicts:
            self._journal.write(rewrites)

    def _completed(self, row: Entry | None, base: Entry | None) -> Entry | None:
        """A source says nothing of a space that it lacks, but a vector does not outlast its source's text."""
        if row is None:
            return None
        if base and row.id is None and self.exported_at is not None:  # nor of the ids that it has lost
            row = replace(row, id=base.id)
        if base and self._completion:  # nor of what its format cannot hold
            row = self._completion(base, row)
        elif base and self._header and self.exported_at is not None:  # nor of the columns that it has lost
            row = row if DETAILS in self._header else with_details(base, row)
            if not self._force and (names := deleted_columns(base, self._header)):
                self._doubts.deleted_columns |= dict.fromkeys(names)
                row = with_columns(base, row, names)
        spaces, vectors = self._journal.header.spaces, row.vectors
        if self.exported_at is not None:  # what Lexicon derived and exported is no edit
            vectors = {n: v for n, v in vectors.items() if n not in spaces or spaces[n].origin == FROM_SOURCE}
        if base and (self.exported_at is not None or has_same_text(base, row)):
            vectors = {n: v for n, v in base.vectors.items() if n not in self._dimensions} | dict(vectors)
        return replace(row, vectors=vectors)

    def _outcome(
        self, id: str, base: Entry | None, ours: Entry | None, theirs: Entry | None
    ) -> tuple[Entry | None, Entry | None]:
        """The merged sense, and the source's."""
        lifted = theirs
        if ours and not self._force and self.exported_at is None and (words := lemmas_of(ours)):
            # Words that another file added share their fields with the source's own, and clash with none.
            base, lifted = (e and with_lemmas(e, words | lemmas_of(e)) for e in (base, theirs))
        entry, disputed = fields.merged(base, ours, lifted)
        if self.exported_at is None:  # a copy of an export that came back again would lack the others' items
            joined = fields.joined_lists(base, ours, lifted, disputed)
            entry, disputed = fields.patched(entry, joined), [name for name in disputed if name not in joined]
        word = history.first_word(ours, theirs)
        self._doubts.conflicts += [
            conflicts.conflict(id, word, name, {"here": ours, "in the file": lifted}) for name in disputed
        ]
        return entry, theirs
