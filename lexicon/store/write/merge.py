"""Comparing a source with what a dictionary holds, and writing only the difference."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from lexicon.checks import check
from lexicon.errors import InputError, option
from lexicon.formats.xml.wn_lmf_additions import Additions, reason
from lexicon.records import Addition, Entry
from lexicon.store.batches import batched
from lexicon.store.connection.executor import number_array
from lexicon.store.read import catalog, vectors
from lexicon.store.read.entries import entries_of, read_entries
from lexicon.store.write.changes import Changes, Placed
from lexicon.store.write.identity import Ids, digest
from lexicon.store.write.lemmas import FIELD, Words, lemmas_of, with_lemmas

_OFFSET = re.compile(r"\d{8}-[nvar]")


class Merge:
    def __init__(self, changes: Changes, replaces: bool) -> None:
        self._changes, self._replaces = changes, replaces
        rows = changes.writer.run("sense_digests", changes.header.number)
        self._stored = {id: (number, position) for id, number, position, _ in rows}
        self._by_digest: dict[bytes, list[str]] = defaultdict(list)
        for id, *_, content in sorted(rows, key=lambda row: -row[2]):
            self._by_digest[content].append(id)
        self._ids = Ids(lambda id: not replaces and id in self._stored)
        self._spaces: set[str] = set()
        self._filled = set(changes.spaces)
        self._position = 0
        self._repeats: list[Placed] = []
        self._new_words: Counter[tuple[str, ...]] = Counter()
        self._added: set[str] = set()
        self._changed: set[str] = set()
        self._seen = self._removed = self._reworded = 0

    @property
    def counts(self) -> dict[str, int]:
        added, changed = len(self._added), len(self._changed)
        return {
            "added": added - self._reworded,
            "changed": changed + self._reworded,
            "removed": self._removed - self._reworded,
            "unchanged": max(self._seen - added - changed, 0),
        }

    def take(self, entries: list[Entry]) -> None:
        changes = self._changes
        positions = changes.new_positions(len(entries))
        if self._replaces:
            self._adopt_spaces(entries)
            positions = range(self._position, self._position + len(entries))
            self._position += len(entries)
        added, changed, moved, unfilled = [], [], {}, []
        for entry, position in zip(entries, positions, strict=True):
            content = digest(entry)
            if not self._replaces and content in self._by_digest:
                continue
            same = self._twin(content)
            id = self._ids.claim(same) if same else self._ids.next(entry)
            if (stored := self._stored.pop(id, None)) is None:
                added.append((id, position, content, entry))
            elif not same:
                changed.append(Placed(stored[0], id, position, content, entry))
            else:
                if entry.id is not None and id != str(entry.id) and str(entry.id) in self._stored:
                    self._repeats.append(Placed(stored[0], id, position, content, entry))
                if stored[1] != position:
                    moved[stored[0]] = position
                if not self._filled.issuperset(entry.vectors):
                    unfilled.append(Placed(stored[0], id, position, content, entry))
        if moved:
            changes.writer.run("move_senses", number_array(moved), number_array(moved.values()))
        changes.insert_vectors(unfilled, without=self._filled)
        self._rewrite(changed)
        numbers = changes.new_numbers(len(added))
        changes.insert([Placed(number, *rest) for number, rest in zip(numbers, added, strict=True)])
        self._seen += len(entries)
        self._added.update(id for id, *_ in added)
        self._changed.update(sense.id for sense in changed)
        if self._replaces and self._stored:
            self._new_words.update(_words(entry) for *_, entry in added if entry.id is None)

    def finish(self) -> None:
        if not self._replaces:
            return
        changes = self._changes
        self._promote_repeats()
        for batch in batched(number for number, _ in self._stored.values()):
            if self._new_words:
                # Without an id, a word's new definition is a new sense, but to a person it is a change.
                for entry in entries_of(changes.writer, batch).values():
                    if entry.id is None and entry.headwords and self._new_words[_words(entry)] > 0:
                        self._new_words[_words(entry)] -= 1
                        self._reworded += 1
            changes.delete(batch)
        self._removed = len(self._stored)
        # A space that the new source lacks stays for as long as it has a vector.
        for name, old in list(changes.spaces.items()):
            is_lacked = old.space.origin == catalog.FROM_SOURCE and name not in self._spaces
            if is_lacked and not vectors.all_names(changes.writer, old.space):
                changes.delete_space(name)

    def add_lemmas(self, lemmas: Mapping[str, Mapping[str, Words]], source: str) -> int:
        """Give words to senses, by id and language. Return how many words are for senses that are absent."""
        changes, languages = self._changes, {language for found in lemmas.values() for language in found}
        rows = {row[0]: row for row in changes.writer.run("sense_digests", changes.header.number)}
        offsets = [id for id in lemmas if _OFFSET.fullmatch(id)]
        if (known := sum(id in rows for id in offsets)) * 2 < len(offsets):
            raise InputError(
                f"{source} gives words for synsets of WordNet 3.0, but {changes.header.name!r} has only"
                f" {known:,} of those {len(offsets):,}. Import the database files of WordNet 3.0, and add"
                f" this file to that dictionary with {option('append')}."
            )
        ids = [id for id in lemmas if id in rows]
        self._seen = self._seen or len(ids)
        if self._replaces:
            ids += [id for (id,) in changes.writer.run("senses_with_field", changes.header.number, FIELD)]
        for batch in batched(dict.fromkeys(ids)):
            entries, changed = entries_of(changes.writer, [rows[id][1] for id in batch]), []
            for id, number, position, content in (rows[id] for id in batch):
                found = lemmas_of(old := entries[number])
                found |= {language: {} for language in languages if self._replaces}
                for language, words in lemmas.get(id, {}).items():
                    for word, aliases in words.items():
                        found.setdefault(language, {}).setdefault(word, []).extend(aliases)
                if (new := with_lemmas(old, found)) != old:
                    changed.append(Placed(number, id, position, content, new))
            changes.rewrite(changed)
            self._changed.update(sense.id for sense in changed if sense.id not in self._added)
        return sum(len(words) for id in lemmas if id not in rows for words in lemmas[id].values())

    def extend(self, additions: Sequence[Addition]) -> Counter[str]:
        """Join a wordnet to the stored one that it builds on. Count by reason what found no place."""
        changes, joiner = self._changes, Additions(additions)
        rows = {row[1]: row for row in changes.writer.run("sense_digests", changes.header.number)}
        stored = read_entries(changes.writer, changes.header, ())
        for batch in batched([number for number, entry in stored if joiner.learn(entry)]):
            changed = []
            for number, old in entries_of(changes.writer, batch).items():
                if (new := joiner.apply(old)) != old:
                    check(new)
                    id, _, position, content = rows[number]
                    changed.append(Placed(number, id, position, content, new))
            self._rewrite(changed)
            ids = {sense.id for sense in changed} - self._added - self._changed
            self._changed |= ids
            self._seen += 0 if self._replaces else len(ids)
        # A new word for an absent synset came as a lemma too, and was counted then.
        return Counter(reason(left) for left in joiner.left() if not (left.kind == "word" and left.text))

    def _twin(self, content: bytes) -> str | None:
        """The id of a stored sense with this content. Senses that share an id may have changed places."""
        ids = self._by_digest.get(content)
        while ids:
            if (id := ids.pop()) in self._stored:
                return id
        return None

    def _promote_repeats(self) -> None:
        """Where the source keeps `1#2` and drops `1`, that is an edit of `1`, which keeps its links."""
        promoted = []
        for repeat in self._repeats:
            if stored := self._stored.pop(id := str(repeat.entry.id), None):
                self._stored[repeat.id] = repeat.number, repeat.position
                self._changed.add(id)
                promoted.append(repeat._replace(number=stored[0], id=id))
        for batch in batched(promoted):
            self._rewrite(batch)

    def _rewrite(self, senses: Sequence[Placed]) -> None:
        """Derived vectors stay while the text that they were made from does, and added words stay too."""
        changes = self._changes
        if not senses:
            return
        old = entries_of(changes.writer, [sense.number for sense in senses])
        senses = [
            sense._replace(entry=with_lemmas(sense.entry, lemmas | lemmas_of(sense.entry)))
            if (lemmas := lemmas_of(old[sense.number]))
            else sense
            for sense in senses
        ]
        stale = {sense.number for sense in senses if _text(sense.entry) != _text(old[sense.number])}
        changes.forget_words(list(stale))
        for name, space in changes.spaces.items():
            is_given = space.space.origin == catalog.FROM_SOURCE and name in self._spaces
            space.delete_senses(
                [s.number for s in senses if is_given or s.number in stale or name in s.entry.vectors]
            )
        changes.rewrite(senses)
        changes.insert_vectors(senses)

    def _adopt_spaces(self, entries: list[Entry]) -> None:
        """The new source decides the dimension of a space that came with the old one."""
        for entry in entries:
            for name in entry.vectors.keys() - self._spaces:
                self._spaces.add(name)
                old = self._changes.spaces.get(name)
                if (
                    old
                    and old.space.origin == catalog.FROM_SOURCE
                    and old.space.dimensions != len(entry.vectors[name])
                ):
                    self._changes.delete_space(name)


def _words(entry: Entry) -> tuple[str, ...]:
    return tuple(headword.word for headword in entry.headwords)


def _text(entry: Entry) -> object:
    """What derived vectors are made from."""
    names = [alias.text for alias in entry.aliases if alias.via in ("synonym", "abbreviation")]
    return _words(entry), names, entry.pos, entry.gloss, entry.examples
