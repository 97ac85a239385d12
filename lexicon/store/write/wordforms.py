"""Writing the wordforms of senses."""

from collections.abc import Sequence

from lexicon.records import Entry
from lexicon.store.connection.executor import Writer
from lexicon.store.read.catalog import Header
from lexicon.store.write.lemmas import added_words
from lexicon.text.aliases import Wordform, wordforms
from lexicon.text.languages import language


def insert_wordforms(writer: Writer, header: Header, senses: Sequence[tuple[int, Entry]]) -> int:
    """Store the wordforms of some numbered senses, and return how many of them are aliases."""
    dictionary, opening = header.number, language(header.language).opening
    rows = [
        (dictionary, key, step, form, via, number, headword, opening(key) if " " in key else None, position)
        for number, entry in senses
        for key, step, form, via, headword, position in _wordforms(entry, header.language)
    ]
    if rows:
        writer.copy("wordform", rows)
    return sum(row[2] > 0 for row in rows)


def _wordforms(entry: Entry, code: str) -> list[Wordform]:
    """Words that were added in another language inflect by its rules."""
    if not (added := added_words(entry)):
        return wordforms(entry, language(code))
    codes = [
        next((other for other, words in added.items() if headword.word in words), code)
        for headword in entry.headwords
    ]
    found = ((each, form) for each in dict.fromkeys(codes) for form in wordforms(entry, language(each)))
    return [form for each, form in found if codes[form[4]] == each]
