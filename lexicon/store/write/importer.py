"""Importing a stream of records into a dictionary, in the caller's transaction."""

import dataclasses
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from itertools import chain
from typing import Any, Literal

from lexicon.errors import InputError, option
from lexicon.formats.files.spool import Spool
from lexicon.formats.task.mapped import is_mapped
from lexicon.records import (
    Addition,
    Entry,
    ImportSummary,
    Lemma,
    Metadata,
    Record,
    SampleSense,
    Skipped,
    Stamp,
    Upcoming,
    WordVectors,
)
from lexicon.store.batches import BATCH
from lexicon.store.connection.executor import Writer
from lexicon.store.read import catalog, history
from lexicon.store.write.changes import Changes, Placed
from lexicon.store.write.dropping import check_replaceable
from lexicon.store.write.identity import Ids, digest, name_of
from lexicon.store.write.journal import Journal, Signature
from lexicon.store.write.lemmas import Words
from lexicon.store.write.merging.merge import Merge
from lexicon.store.write.merging.origin import ExportedAt, Origin
from lexicon.store.write.supplements import add_lemmas, append, extend
from lexicon.text import RULES_VERSION
from lexicon.text.ahead import Ahead
from lexicon.text.detection import detect_language
from lexicon.text.languages import language_code
from lexicon.text.spelling import usual_script

Mode = Literal["new", "append", "replace", "force"]
_BATCH_BYTES = 16 << 20
_SAMPLE_SENSES = 3


@dataclasses.dataclass(frozen=True)
class Request:
    """What to import into, and how. `source` names the files."""

    name: str
    source: str
    mode: Mode
    signature: Signature
    language: str | None = None
    space: str | None = None
    link: str | None = None
    is_named_by_source: bool = False
    exported_at: ExportedAt = None


def import_records(writer: Writer, records: Iterable[Record], request: Request) -> ImportSummary:
    with closing(Ahead()) as ahead:
        return _import_records(writer, records, request, ahead)


def _import_records(
    writer: Writer, records: Iterable[Record], request: Request, ahead: Ahead
) -> ImportSummary:
    name, source, mode, language = request.name, request.source, request.mode, request.language
    marker = str(uuid.uuid4())
    is_new = writer.run("claim_dictionary", name, RULES_VERSION, marker) == [(marker,)]
    if mode == "new" and not is_new:
        raise InputError(
            f"A dictionary named {name!r} exists. Use {option('replace')} or {option('append')},"
            f" or choose another {option('name')}."
            f" To add word vectors to it, give {option('space')}; to add a mapped file's links,"
            f" give {option('link')}."
        )
    if is_new and isinstance(request.exported_at, int):
        raise InputError(
            f"There is no dictionary {name!r} to update. Give {option('name')} with the exported one."
        )
    stream = _Stream(records, name, language, ahead if is_new else None)
    batches = stream.batches()
    first = next(batches, [])
    if not first and (is_new or not (stream.lemmas or stream.additions)):
        raise stream.emptiness(source)
    updates_nothing = is_new and mode != "new" and request.is_named_by_source
    if updates_nothing and (origin := history.exported_from(writer, stream.stamps)):
        raise InputError(
            f"{source} is an export of {origin!r}, and there is no dictionary {name!r} to update."
            f" Give {option('name', origin)} to take in its edits."
        )

    before = catalog.header(writer, name)
    keeps = not is_new and (mode == "append" or not first)
    if not first or (not language and (keeps or (not is_new and _is_update(writer, before, first)))):
        language = before.language
    language = language or _language(stream.metadata, first, before, source)
    journal = Journal(Changes(writer, before), history.IMPORT, request.signature)
    was_blind = journal.base is None
    journal.describe(language, before.source, before.license)
    merge = _write_senses(journal, chain([first], batches), stream, request, ahead) if first else None
    exported_at = merge.exported_at if merge else None
    if stream.lemmas and (absent := add_lemmas(journal, stream.lemmas, mode != "append", source)):
        stream.skipped["word for a sense that the dictionary lacks"] = absent
    sample = first[:_SAMPLE_SENSES]
    if stream.additions:
        stream.skipped.update(extend(journal, stream.additions))
        # An extension's sense may have its words only now, from the wordnet that it extends.
        joined = {id: held.entry for id, held in journal.read([str(entry.id) for entry in sample]).items()}
        sample = [joined.get(str(entry.id)) or entry for entry in sample]

    if exported_at is None:
        # The terms of added words hold for as long as the words stay.
        keeps = keeps or (not is_new and journal.changes.has_added_words())
        license = _joined(before.license if keeps else None, stream.licenses, "\n")
        sources = _joined(before.source if keeps else None, source.split(", "), ", ") or source
        journal.describe(language, sources, license)
    verb = "Import" if is_new else "Append" if mode == "append" else "Update from"
    change = journal.finish(f"{verb} {source}", always=was_blind and journal.base is not None)
    added, changed, removed = (journal.counts[action] for action in ("added", "changed", "removed"))
    unchanged = max((stream.senses or len(stream.lemmas)) - added - changed, 0)
    counts = {"added": added, "changed": changed, "removed": removed, "unchanged": unchanged}
    return dataclasses.replace(
        _summary(journal.changes, "analyze_senses", stream.skipped, counts),
        columns=stream.columns,
        extra=dict(stream.extra),
        sample=list(map(_sampled, sample)),
        change=change,
        exported_at=exported_at,
        reordered=bool(merge and merge.reordered),
        removed_words=merge.removed_words if merge else (),
    )


def _write_senses(
    journal: Journal, batches: Iterable[list[Entry]], stream: "_Stream", request: Request, ahead: Ahead
) -> Merge | None:
    """Return the merge, if the senses came by one."""
    if journal.is_first:
        ids, changes = Ids(lambda id: False), journal.changes
        for batch, known in ahead.along(batches, changes.header.language):
            places = zip(
                changes.new_numbers(len(batch)), changes.new_positions(len(batch)), batch, strict=True
            )
            journal.fill(
                [Placed(n, ids.next(name_of(e)), position, digest(e), e) for n, position, e in places], known
            )
        journal.base = journal.number
    elif request.mode == "append":
        append(journal, batches)
    else:
        with Spool[tuple[int, Entry]]() as spool:
            merge = Merge(journal, spool, force=request.mode == "force")
            merge.take(chain.from_iterable(batches))
            merge.finish(
                Origin(request.source, stream.stamps, request.exported_at, stream.header, stream.columns)
            )
        return merge
    return None


def import_vectors(writer: Writer, records: Iterable[Record], request: Request) -> ImportSummary:
    """Store word vectors as a space of a dictionary. Of a repeated word, the first vector is kept."""
    name, source, mode, space = request.name, request.source, request.mode, str(request.space)
    journal = Journal(changes := Changes.to(writer, name), history.WORD_VECTORS, request.signature)
    old = changes.spaces.get(space)
    if old and mode == "new":
        raise InputError(
            f"{name!r} has a space named {space!r}. Use {option('replace')},"
            f" or choose another {option('space')}."
        )
    if old and mode == "append" and old.space.origin != catalog.IMPORTED:
        raise InputError(
            f"The space {space!r} did not come from a word-vector file. Choose another {option('space')}."
        )
    check_replaceable(changes.header, space)
    target = old if mode == "append" else None
    stored = {word for _, word in writer.run("space_words", target.space.number)} if target else set()
    seen: set[str] = set()
    skipped: Counter[str] = Counter()
    for record in records:
        if isinstance(record, Skipped):
            skipped[record.reason] += record.count
        elif isinstance(record, Entry | Lemma):
            raise InputError(
                f"{record.place}: this is a dictionary, not word vectors. Leave out {option('space')}."
            )
        elif isinstance(record, WordVectors):
            dimensions = record.vectors.shape[1]
            target = target or changes.create_space(space, dimensions, catalog.IMPORTED, {"source": source})
            if dimensions != target.space.dimensions:
                raise InputError(
                    f"{record.place}: the vectors have {dimensions} dimensions, but the space {space!r}"
                    f" has {target.space.dimensions}. Choose another {option('space')}."
                )
            rows = []
            for row, word in enumerate(record.words):
                if word in seen:
                    skipped["repeat of a word"] += 1
                elif word not in stored:
                    rows.append(row)
                seen.add(word)
            target.add_words([record.words[row] for row in rows], record.vectors[rows])
    if not seen:
        raise InputError(f"{source} holds no vectors, so nothing was imported.")
    change = journal.finish(f"Import {source} as the space {space}", always=True)
    removed = old.space.words + old.space.senses if old and mode != "append" else 0
    counts = {"added": len(seen - stored), "changed": 0, "removed": removed, "unchanged": len(seen & stored)}
    return dataclasses.replace(_summary(changes, "analyze_words", skipped, counts), change=change)


def _summary(
    changes: Changes, analysis: str, skipped: Counter[str], counts: Mapping[str, Any]
) -> ImportSummary:
    changes.writer.run("sample_statistics")
    changes.writer.run(analysis)
    after = catalog.header(changes.writer, changes.header.name).info()
    return ImportSummary(
        after.name, after.language, after.senses, after.spaces, changes.aliases, dict(skipped), **counts
    )


def _sampled(entry: Entry) -> SampleSense:
    words, aliases = [each.word for each in entry.headwords], [each.text for each in entry.aliases]
    return SampleSense(entry.id, words, entry.pos, entry.gloss, aliases)


def _joined(old: str | None, new: Iterable[str], separator: str) -> str | None:
    parts = [part for text in (old or "", *new) for part in text.split(separator) if part]
    return separator.join(dict.fromkeys(parts)) or None


def _code(tag: str | None) -> str | None:
    """A file may name its language in a way that Lexicon does not know."""
    with suppress(InputError):
        return language_code(tag or "")
    return None


def _is_update(writer: Writer, before: catalog.Header, entries: list[Entry]) -> bool:
    """Whether a source is a new version of what is stored, whose language the user may have chosen."""
    return bool(writer.run("any_digest", before.number, [digest(entry).hex() for entry in entries]))


def _language(metadata: Metadata, entries: list[Entry], before: catalog.Header, source: str) -> str:
    """That of the headwords. The glosses tell it best, unless they are in another script."""
    if found := _code(metadata.language):
        return found
    glosses = [entry.gloss for entry in entries]
    words = [headword.word for entry in entries for headword in entry.headwords[:1]]
    found = detect_language(glosses)
    if not found or (words and _script(words) not in (None, _script(glosses))):
        found = detect_language(words if found else [*words, *glosses])
    if found := found or before.language:
        return found
    raise InputError(
        f"The language of {source} is not clear. Give it with {option('lang')}, as in {option('lang', 'en')}."
    )


def _script(texts: list[str]) -> str | None:
    """Capitals alone say nothing: every language borrows acronyms."""
    return usual_script(text for text in texts if not text.isupper())


class _Stream:
    """Sorts a reader's records: entries go on in batches, and the rest is noted."""

    def __init__(
        self, records: Iterable[Record], name: str, language: str | None, ahead: Ahead | None
    ) -> None:
        """`language` is the user's choice, which lets files of several be mixed."""
        self._records, self._name, self._language, self._ahead = records, name, language, ahead
        self._other_language: str | None = None
        self.metadata = Metadata()
        self.licenses: dict[str, None] = {}
        self.columns: dict[str, list[str]] = {}
        self.header: set[str] = set()
        self.extra: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()
        self.lemmas: dict[str, dict[str, Words]] = {}
        self.senses = 0
        self.stamps: set[Stamp] = set()
        self.additions: list[Addition] = []

    def batches(self) -> Iterator[list[Entry]]:
        batch: list[Entry] = []
        size = 0
        for record in self._records:
            if isinstance(record, Entry):
                for field in record.extra:
                    self.extra[field] += 1
                if "enId" in record.extra:
                    self._refuse_mapped(record)
                if self._other_language and record.vectors:
                    raise InputError(
                        f"{record.place} is in {self._other_language} and earlier senses are in"
                        f" {self.metadata.language}, so their vectors cannot share a space. Import each"
                        f" language under a {option('name')} of its own or, if they do share it,"
                        f" give {option('lang')}."
                    )
                batch.append(record)
                self.senses += 1
                size += len(record.gloss) + 4 * sum(map(len, record.vectors.values()))
                if len(batch) == BATCH or size > _BATCH_BYTES:
                    yield batch
                    batch, size = [], 0
            elif isinstance(record, Skipped):
                self.skipped[record.reason] += record.count
            elif isinstance(record, Metadata):
                self.metadata = Metadata(self.metadata.language or record.language)
                if not self._language and _code(record.language) not in (None, _code(self.metadata.language)):
                    self._other_language = record.language
                if record.stamp:
                    self.stamps.add(record.stamp)
                self.licenses[record.license or ""] = None
                self.header |= record.header
                for role, names in record.columns.items():
                    self.columns[role] = list(dict.fromkeys(self.columns.get(role, []) + names))
            elif isinstance(record, Lemma):
                self._take_lemma(record)
            elif isinstance(record, Addition):
                self.additions.append(record)
            elif isinstance(record, Upcoming):
                if self._ahead and (code := self._language or _code(self.metadata.language)):
                    self._ahead.foresee(record.words, code)
            else:
                raise InputError(
                    f"{record.place} holds word vectors. Add them to a dictionary as a space, with"
                    f" {option('name', 'DICTIONARY')} {option('space', 'NAME')}."
                )
        if batch:
            yield batch

    def emptiness(self, source: str) -> InputError:
        if self.lemmas or self.additions:
            return InputError(
                f"{source} only adds to the senses of a wordnet, and there is no dictionary"
                f" {self._name!r}. Import that wordnet,"
                f" then this file with {option('name', 'WORDNET')} {option('append')}."
            )
        left_out = ", ".join(f"{count:,} × {reason}" for reason, count in self.skipped.items())
        return InputError(
            f"{source} holds no senses, so nothing was imported.{left_out and f' Left out: {left_out}.'}"
        )

    def _take_lemma(self, lemma: Lemma) -> None:
        words = self.lemmas.setdefault(lemma.id, {}).setdefault(_code(lemma.language) or "und", {})
        if lemma.via is None:
            words[lemma.word] = words.pop(lemma.word, [])
        elif words:
            words[next(reversed(words))].append((lemma.word, lemma.via))
        else:
            self.skipped["form that follows no lemma"] += 1

    def _refuse_mapped(self, entry: Entry) -> None:
        if is_mapped(entry.extra):
            raise InputError(
                f"{entry.place}: this is a mapped file, which links Arabic senses to English ones. Import"
                " both dictionaries,"
                f" then this file with {option('name', 'ARABIC')} {option('link', 'ENGLISH')}."
            )
