"""The reader of WN-LMF, the XML of the Global WordNet Association. A synset is a sense."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from lexicon.checks import check_spread
from lexicon.formats.files.sources import Source
from lexicon.formats.files.spool import Spool
from lexicon.formats.xml.wn_lmf_parts import Parts, Said, Synset, Word, parts
from lexicon.records import Alias, Entry, Headword, Lemma, Record, Relation, Skipped

_OWN = ("id", "partOfSpeech", "members")
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}


_Member = tuple[str, str, Headword, str | None, tuple[str, ...], Said, str | None]
"""What an entry says about one of its synsets: its id, the sense's, word, pos, forms, content, language."""


def read(sources: Iterable[Source]) -> Iterator[Record]:
    with Spool[list[Synset]]() as spool:
        wordnet = _Wordnet(spool)
        for source in sources:
            for found in parts(source):
                yield from wordnet.take(found)
        yield from wordnet.records()


class _Wordnet:
    """Words come before their synsets, and a relation may point ahead, so synsets wait on disk."""

    def __init__(self, spool: Spool[list[Synset]]) -> None:
        self._spool = spool
        self._members: dict[str, list[_Member]] = defaultdict(list)
        self._synset_of: dict[str, str] = {}
        self._synsets: Counter[str] = Counter()
        self._lemmas: dict[str, tuple[str, str | None]] = {}
        self._extensions: dict[str, list[Said]] = defaultdict(list)

    def take(self, found: Parts) -> Iterator[Record]:
        yield from found.records
        yield from filter(None, map(self._take_word, found.words))
        self._spool.add(found.synsets)
        self._synsets.update([attributes.get("id", "") for attributes, _, _ in found.synsets])
        for attributes, said, _ in found.additions:
            self._extensions[attributes.get("id", "")].append(said)

    def _take_word(self, entry: Word) -> Skipped | None:
        id, word, pos, written, senses, language = entry
        if word:
            self._lemmas[id] = word, pos
        elif id in self._lemmas:
            word, pos = self._lemmas[id]
        else:
            return Skipped("entry whose word is not in the file")
        forms = tuple(form for form in dict.fromkeys(written) if form and form != word) if written else ()
        for order, (sense, synset, frequency, said) in enumerate(senses, 1):
            self._synset_of[sense] = synset
            self._members[synset].append(
                (id, sense, Headword(word, frequency, order), pos, forms, said, language)
            )
        return None if senses else Skipped("entry without senses")

    def records(self) -> Iterator[Record]:
        for synset in chain.from_iterable(self._spool):
            entry, dangling = self._joined(*synset)
            if dangling:
                yield from [Skipped("relation to a synset that is not in the file")] * dangling
            yield entry
        for id, members in self._members.items():
            for _, _, headword, _, forms, _, language in members if id not in self._synsets else ():
                # An extension's word, for a synset of the wordnet that it extends.
                yield Lemma(id, headword.word, None, language)
                yield from (Lemma(id, form, "inflection", language) for form in forms)
        for id, additions in self._extensions.items():
            if id not in self._synsets and any(map(any, additions)):
                yield Skipped("addition to a synset that is not in the file")

    def _joined(self, attributes: dict[str, str], said: Said, place: str) -> tuple[Entry, int]:
        """A synset with its words, and how many of its relations lead nowhere."""
        extra = {name: value for name, value in attributes.items() if value and name not in _OWN}
        id, pos = attributes.get("id"), attributes.get("partOfSpeech")
        members, listed = self._members.get(id or "", ()), attributes.get("members")
        check_spread(self._synsets[id or ""], len(members), place)  # synsets that share an id share words
        if listed and len(members) > 1:
            rank = {member: at for at, member in enumerate(listed.split())}
            members = sorted(members, key=lambda m: min(rank.get(m[0], len(rank)), rank.get(m[1], len(rank))))
        gloss, examples, pointers = said[0], [*said[1]], [*said[2]]
        for _, more_examples, more_pointers in self._extensions.get(id or "", ()):
            examples += more_examples
            pointers += more_pointers
        headwords: list[Headword] = []
        aliases: list[Alias] = []
        for _, _, headword, its_pos, forms, (definition, more_examples, more_pointers), _ in members:
            if forms:
                aliases += [Alias(form, "inflection", len(headwords)) for form in forms]
            headwords.append(headword)
            gloss, pos = gloss or definition, pos or its_pos
            examples += more_examples
            pointers += more_pointers
        synset_of, synsets = self._synset_of.get, self._synsets
        targets = {(kind, synset_of(target, target)): None for kind, target in pointers}
        relations = tuple([Relation(kind, target) for kind, target in targets if target in synsets])
        pos = _PARTS_OF_SPEECH.get(pos or "", pos)
        shown = tuple(dict.fromkeys(examples))
        entry = Entry(gloss, tuple(headwords), id, pos, {}, tuple(aliases), shown, relations, extra, place)
        return entry, len(targets) - len(relations)
