"""A dictionary as WN-LMF 1.1. A sense is a synset; a word's senses of one part of speech share an entry."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lexicon.formats.exchange.capacity import Capacity, fitted, without_word_fields
from lexicon.formats.exchange.markup import DECLARATION, chunks, element, indented, leaf, opening, plain
from lexicon.formats.files.spool import Spool
from lexicon.formats.stamps import MARK, xml_id
from lexicon.formats.xml.wn_lmf_additions import IDS
from lexicon.records import Entry, Metadata, Skipped
from lexicon.text.pos import part_of_speech

_START = (
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
    '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">\n'
)
_LETTERS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_OTHER_LETTERS = {"conjunction": "c", "preposition": "p", "adposition": "p", "phrase": "t"}
# The relations that the format has between synsets. Any other is `other`, with its name in `dc:type`.
_KINDS = frozenset(
    """agent also anto_converse anto_gradable anto_simple antonym attribute augmentative be_in_state causes
    classified_by classifies co_agent_instrument co_agent_patient co_agent_result co_instrument_agent
    co_instrument_patient co_instrument_result co_patient_agent co_patient_instrument co_result_agent
    co_result_instrument co_role diminutive direction domain_region domain_topic entails eq_synonym
    exemplifies feminine has_augmentative has_diminutive has_domain_region has_domain_topic has_feminine
    has_masculine has_young holo_location holo_member holo_part holo_portion holo_substance holonym hypernym
    hyponym in_manner instance_hypernym instance_hyponym instrument involved involved_agent
    involved_direction involved_instrument involved_location involved_patient involved_result
    involved_source_direction involved_target_direction ir_synonym is_caused_by is_entailed_by
    is_exemplified_by is_subevent_of location manner_of masculine mero_location mero_member mero_part
    mero_portion mero_substance meronym other patient restricted_by restricts result role similar
    source_direction state_of subevent target_direction young""".split()
)
_ATTRIBUTES = {
    "ili": "ili",
    "lexfile": "lexfile",
    "note": "note",
    "source": "dc:source",
    "subject": "dc:subject",
}
_ROOT_TAG = {"Form/Tag": "root", "Form/Tag@category": "form"}


class _Word(NamedTuple):
    """What the senses of one entry have in common."""

    text: str
    letter: str
    forms: tuple[tuple[str, str], ...]


class _Sense(NamedTuple):
    order: float
    number: int
    synset: str
    frequency: float | None


def _pos(pos: str | None) -> str:
    name = part_of_speech(pos) or ""
    return name if name in _LETTERS or name in ("c", "p", "t", "x") else _OTHER_LETTERS.get(name.lower(), "u")


def _field(name: str, text: str) -> str | None:
    is_held = re.fullmatch("i[0-9]+", text) if name.lower() == "ili" else name.lower() in _ATTRIBUTES
    return name.lower() if is_held else None


def _said(row: Entry) -> Mapping[str, Any]:
    extra = without_word_fields(row.extra, lambda _, name, text: _ROOT_TAG.get(name) == text)
    return {name: value for name, value in extra.items() if value and name != IDS}


CAPACITY = Capacity(
    "wn-lmf",
    pos=_pos,
    via=lambda via: "root" if via == "root" else "inflection",
    kind=lambda kind: plain(kind) or None,
    field=_field,
    said=_said,
    has_translations=False,
    has_counts=True,
)


def write(entries: Iterable[Entry], metadata: Metadata, name: str) -> Iterator[bytes | Skipped]:
    # Entries come before synsets in the file, so only the words are held in memory.
    words: dict[_Word, list[_Sense]] = defaultdict(list)
    with fitted(entries, metadata, CAPACITY) as found, Spool[str]() as synsets:
        id = xml_id(name)
        while id in found.words:
            id += "-lexicon"
        count = 0
        for sense in found.senses():
            first = count + 1
            for count, (word, order, frequency) in enumerate(_words(sense), first):
                words[word].append(_Sense(order, count, str(sense.id), frequency))
            synsets.add(_synset(sense, [f"_.{id}.s{number}" for number in range(first, count + 1)]))
        about: dict[str, str | None] = {
            "id": id,
            "label": name,
            "language": metadata.language or "und",
            "email": "",
            "license": metadata.license or "",
            "version": str(metadata.stamp.change if metadata.stamp else 1),
        }
        yield f"{DECLARATION}{_START}  {opening('Lexicon', about)}>\n".encode()
        yield from chunks(_entry(id, number, *item) for number, item in enumerate(words.items(), 1))
        yield from chunks(iter(synsets))
        yield b"  </Lexicon>\n</LexicalResource>\n"
        yield from found.left_out()


def _letter(sense: Entry) -> str:
    return _LETTERS.get(str(sense.pos), str(sense.pos))


def _words(sense: Entry) -> Iterator[tuple[_Word, float, float | None]]:
    forms = defaultdict(list)
    for alias in sense.aliases:
        forms[alias.headword].append((plain(alias.text), alias.via))
    for at, headword in enumerate(sense.headwords):
        word = _Word(plain(headword.word), _letter(sense), tuple(forms[at]))
        yield word, math.inf if headword.order is None else headword.order, headword.frequency


def _entry(lexicon: str, number: int, word: _Word, senses: list[_Sense]) -> str:
    lines = [element("Lemma", writtenForm=word.text, partOfSpeech=word.letter)]
    for text, via in word.forms:
        lines.append(element("Form", leaf("Tag", via, category="form") * (via == "root"), writtenForm=text))
    for sense in sorted(senses):
        count = "" if sense.frequency is None else leaf("Count", str(int(sense.frequency)))
        lines.append(element("Sense", count, id=f"_.{lexicon}.s{sense.number}", synset=sense.synset))
    return f'    <LexicalEntry id="_.{lexicon}.w{number}">\n{indented(3, lines)}    </LexicalEntry>\n'


def _synset(sense: Entry, members: list[str]) -> str:
    stated: dict[str, str | None] = {"id": str(sense.id), "ili": "", "partOfSpeech": _letter(sense)}
    stated |= {"members": " ".join(members) or None, "dc:identifier": sense.extra.get(MARK)}
    stated |= {attribute: sense.extra[name] for name, attribute in _ATTRIBUTES.items() if name in sense.extra}
    lines = [leaf("Definition", sense.gloss)] if plain(sense.gloss) else []
    for relation in sense.relations:
        kind = (
            {"relType": relation.kind}
            if relation.kind in _KINDS
            else {"relType": "other", "dc:type": relation.kind}
        )
        lines.append(element("SynsetRelation", **kind, target=relation.target))
    lines += [leaf("Example", example) for example in sense.examples]
    return f"    {opening('Synset', stated)}>\n{indented(3, lines)}    </Synset>\n"
