"""Writing the wordforms of senses."""

from collections.abc import Sequence

from lexicon.records import Entry
from lexicon.store.batches import batched
from lexicon.store.connection.executor import Writer
from lexicon.store.read.catalog import Header
from lexicon.store.read.query import MOST_PACKED
from lexicon.store.write.lemmas import added_words
from lexicon.text.aliases import Known, Wordform, wordforms
from lexicon.text.language import WHOLE
from lexicon.text.languages import language
from lexicon.text.spelling import normalized_all

_LEAST_PACKED = 2_000
_SENSES_A_CHANGE = 100  # packing so many takes about as long as writing one


def insert_wordforms(
    writer: Writer, header: Header, senses: Sequence[tuple[int, Entry]], known: Known | None = None
) -> int:
    """Store the wordforms of some numbered senses, and return how many of them are aliases."""
    dictionary, opening = header.number, language(header.language).opening
    rows = [
        (dictionary, key, step, form, via, number, headword, start, position, kinds, cost)
        for number, entry in senses
        for (key, step, form, via, kinds, cost), headword, position in _wordforms(
            entry, header.language, known
        )
        for start in [opening(key) if " " in key else None]
    ]
    if rows:
        writer.copy("wordform", rows)
    return len([row for row in rows if row[2] and row[9] & WHOLE])


def pack_wordforms(writer: Writer, header: Header, senses: int, changed: int) -> None:
    """After an import, store the copy that a large batch reads. After an edit, each batch makes its own."""
    if _LEAST_PACKED <= senses <= min(MOST_PACKED, _SENSES_A_CHANGE * changed):
        writer.run("pack_wordforms", header.number)


def rekey_word_vectors(writer: Writer, header: Header) -> None:
    for space in header.spaces.values():
        for batch in batched(writer.run("space_words", space.number)):
            positions, words = map(list, zip(*batch, strict=True))
            writer.run("rekey_words", space.number, positions, normalized_all(words))


def _wordforms(entry: Entry, code: str, known: Known | None) -> list[Wordform]:
    """Words that were added in another language inflect by its rules."""
    if not (added := added_words(entry)):
        return wordforms(entry, language(code), known)
    codes = [
        next((other for other, words in added.items() if headword.word in words), code)
        for headword in entry.headwords
    ]
    found = ((each, form) for each in dict.fromkeys(codes) for form in wordforms(entry, language(each)))
    return [form for each, form in found if codes[form[1]] == each]
