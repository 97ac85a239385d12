"""Words that another file adds to stored senses, as the Open Multilingual Wordnet's do to WordNet's.

A sense lists them by language in its extra field `added_words`. Its digest stays that of its own source,
so importing that source again neither sees a change nor loses them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from lexicon.records import Alias, Entry, Headword

FIELD = "added_words"
Words = dict[str, list[tuple[str, str]]]
"""Headwords, each with the text and the kind of its aliases."""


def added_words(entry: Entry) -> dict[str, list[str]]:
    listed = entry.extra.get(FIELD)
    is_ours = type(listed) is dict and all(type(words) is list for words in listed.values())
    return listed if listed and is_ours else {}


def lemmas_of(entry: Entry) -> dict[str, Words]:
    """What was added to a sense, by language."""
    return {
        language: {
            headword.word: [(alias.text, alias.via) for alias in entry.aliases if alias.headword == place]
            for place, headword in enumerate(entry.headwords)
            if headword.word in words
        }
        for language, words in added_words(entry).items()
    }


def with_lemmas(entry: Entry, lemmas: Mapping[str, Words]) -> Entry:
    """A sense with these added words in place of those that it has."""
    old = [word for words in added_words(entry).values() for word in words]
    kept = [place for place, headword in enumerate(entry.headwords) if headword.word not in old]
    headwords = [entry.headwords[place] for place in kept]
    aliases = _renumbered(entry.aliases, kept if old else range(max(len(kept), 1)))
    listed: dict[str, list[str]] = {}
    for language, words in lemmas.items():
        for word, its_aliases in words.items():
            if all(word != headword.word for headword in headwords):
                aliases += [Alias(text, via, len(headwords)) for text, via in dict.fromkeys(its_aliases)]
                headwords.append(next((h for h in entry.headwords if h.word == word), Headword(word)))
                listed.setdefault(language, []).append(word)
    extra = {name: value for name, value in entry.extra.items() if name != FIELD or not old}
    extra |= {FIELD: listed} if listed else {}
    return replace(entry, headwords=tuple(headwords), aliases=tuple(aliases), extra=extra)


def _renumbered(aliases: Iterable[Alias], kept: Sequence[int]) -> list[Alias]:
    return [
        replace(alias, headword=kept.index(alias.headword)) for alias in aliases if alias.headword in kept
    ]
