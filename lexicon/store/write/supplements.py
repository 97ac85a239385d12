"""What a source adds to the senses that are stored: whole senses, words in other languages, an extension.

None of it joins the base of the next update, so that update leaves it alone.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import orjson

from lexicon.checks import check
from lexicon.errors import InputError, option
from lexicon.formats.xml.wn_lmf_additions import Additions, reason
from lexicon.records import Addition, Entry
from lexicon.store import fields
from lexicon.store.batches import batched
from lexicon.store.read.entries import read_entries
from lexicon.store.write.identity import Ids, digest, name_of
from lexicon.store.write.journal import Journal, edited
from lexicon.store.write.lemmas import FIELD, Words, lemmas_of, with_lemmas

_OFFSET = re.compile(r"\d{8}-[nvar]")


def append(journal: Journal, batches: Iterable[list[Entry]]) -> None:
    """Add the senses that are not there. One that was edited since it came is there."""
    run, number = journal.writer.run, journal.header.number
    stored = {id: content for id, _, _, content in run("sense_digests", number)}
    arrivals = run("base_digests", number, orjson.dumps(fields.NO_SENSE).decode())
    known = {*stored.values(), *(content for id, content, _ in arrivals if id in stored)}
    ids = Ids(stored.__contains__)
    for batch in batches:
        new = {ids.next(name_of(entry)): entry for entry in batch if digest(entry) not in known}
        journal.write([edited(old, new[id]) for id, old in journal.read(list(new)).items()])


def add_lemmas(
    journal: Journal, lemmas: Mapping[str, Mapping[str, Words]], replaces: bool, source: str
) -> int:
    """Give words to senses, by id and language. Return how many words are for senses that are absent."""
    run, header = journal.writer.run, journal.header
    languages = {language for found in lemmas.values() for language in found}
    stored = {id for id, *_ in run("sense_digests", header.number)}
    offsets = [id for id in lemmas if _OFFSET.fullmatch(id)]
    if (known := sum(id in stored for id in offsets)) * 2 < len(offsets):
        raise InputError(
            f"{source} gives words for synsets of WordNet 3.0, but {header.name!r} has only"
            f" {known:,} of those {len(offsets):,}. Import the database files of WordNet 3.0, and add"
            f" this file to that dictionary with {option('append')}."
        )

    def with_words(id: str, entry: Entry) -> Entry:
        found: dict[str, Words] = lemmas_of(entry) | {language: {} for language in languages if replaces}
        for language, words in lemmas.get(id, {}).items():
            for word, aliases in words.items():
                found.setdefault(language, {}).setdefault(word, []).extend(aliases)
        return with_lemmas(entry, found)

    ids = [id for id in lemmas if id in stored]
    if replaces:
        ids += [id for (id,) in run("senses_with_field", header.number, FIELD)]
    for batch in batched(dict.fromkeys(ids)):
        found = journal.read(batch).values()
        journal.write([edited(old, with_words(old.id, old.entry)) for old in found if old.entry])
    return sum(len(words) for id in lemmas if id not in stored for words in lemmas[id].values())


def extend(journal: Journal, additions: Sequence[Addition]) -> Counter[str]:
    """Join a wordnet to the stored one that it builds on. Count by reason what found no place."""
    joiner = Additions(additions)
    ids = {number: id for id, number, *_ in journal.writer.run("sense_digests", journal.header.number)}
    stored = read_entries(journal.writer, journal.header, ())
    for batch in batched([ids[number] for number, entry in stored if joiner.learn(entry)]):
        joined = [(old, joiner.apply(old.entry)) for old in journal.read(batch).values() if old.entry]
        for _, entry in joined:
            check(entry)
        journal.write([edited(old, entry) for old, entry in joined])
    # A new word for an absent synset came as a lemma too, and was counted then.
    return Counter(reason(left) for left in joiner.left() if not (left.kind == "word" and left.text))
