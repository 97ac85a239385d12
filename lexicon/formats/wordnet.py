"""The reader of WordNet's database files, as wndb(5) and cntlist(5) describe them."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import IO, Any

from lexicon.checks import refusal
from lexicon.errors import InputError
from lexicon.formats.files.lines import lines
from lexicon.formats.files.sources import Source, distinct
from lexicon.formats.registry import plain_name
from lexicon.records import Alias, Entry, Headword, Metadata, Record, Relation, Skipped

_PARTS = ("noun", "verb", "adj", "adv")
# For each type of synset: the letter in its id, its number in a sense key, its files, and its name.
_TYPES = {
    "n": ("n", 1, "noun", "noun"),
    "v": ("v", 2, "verb", "verb"),
    "a": ("a", 3, "adj", "adjective"),
    "r": ("r", 4, "adv", "adverb"),
    "s": ("a", 5, "adj", "adjective"),
}
_RELATIONS = {
    "!": "antonym",
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "holo_member",
    "#s": "holo_substance",
    "#p": "holo_part",
    "%m": "mero_member",
    "%s": "mero_substance",
    "%p": "mero_part",
    "=": "attribute",
    "+": "derivation",
    ";c": "domain_topic",
    "-c": "has_domain_topic",
    ";r": "domain_region",
    "-r": "has_domain_region",
    ";u": "exemplifies",
    "-u": "is_exemplified_by",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "$": "similar",
    "&": "similar",
    "<": "participle",
    "\\": "pertainym",
}
# Debian's build of 3.0 corrects two records, which moves those after them. Other resources address a synset
# by Princeton's offset. For each file: the first record that moved, the end of those that did, and how far.
_DEBIAN_SHIFTS = {
    "v": ("data.verb", b"00613036 31 v 02 forget ", "02422967", 18),
    "a": ("data.adj", b"01681478 00 s 01 placed ", "99999999", 1),
}
_MARKER = re.compile(r"\((?:a|p|ip)\)")
_EXAMPLES_START = re.compile(r'(?:[;:,]|(?<=\)) ) *(?:e\.g\.,? *)?"')
_EXAMPLE = re.compile(r'"([^";][^"]*)(?:"|$)')


def read(sources: Iterable[Source]) -> Iterator[Record]:
    with ExitStack() as stack:
        # A synset needs files that an archive may hold after it, so all are set aside first.
        folders: dict[PurePosixPath, dict[str, _File]] = defaultdict(dict)
        for source in distinct(sources, lambda source: source.name):
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(source.stream, copy)
            name = plain_name(source.name)
            is_known = name == "cntlist.rev" or not set(name.split(".")).isdisjoint(_PARTS)
            folders[PurePosixPath(source.name).parent][name if is_known else f"data.{name}"] = (
                source.name,
                copy,
            )
        found = [folder for folder, files in folders.items() if any(n.startswith("data.") for n in files)]
        if len(found) > 1:
            listed = ", ".join(map(str, found))
            raise InputError(f"There is more than one WordNet database: {listed}. Give the folder of one.")
        if not found:
            raise InputError(
                "WordNet's senses are in files such as data.noun. Give the folder that holds them."
            )
        yield from _Database(folders[found[0]]).records()


_File = tuple[str, IO[bytes]]
_Part = tuple[dict[str, list[str]], dict[str, dict[str, None]]]
"""For the words of one part of speech: their senses in order, and their irregular forms."""


class _Database:
    def __init__(self, files: dict[str, _File]) -> None:
        self._files = files
        self._shifts = {
            letter: (start[:8].decode(), end, shift)
            for letter, (name, start, end, shift) in _DEBIAN_SHIFTS.items()
            if self._holds(name, start)
        }
        self._counts: dict[str, dict[str, float]] = {}
        for fields in self._fields("cntlist.rev"):
            if len(fields) == 3 and fields[2].isdecimal():
                lemma, _, key = _MARKER.sub("", fields[0]).partition("%")
                self._counts.setdefault(lemma, {})[key] = float(fields[2])
        self._uncounted = 0.0 if self._counts else None
        self._heads = {
            self._id(fields[0], "a"): f"{_MARKER.sub('', fields[4]).lower()}:{int(fields[5], 16):02}"
            for fields in self._fields("data.adj", 6)
            if self._counts and fields[2:3] == ["a"] and re.fullmatch("[0-9a-f]", "".join(fields[5:6]))
        }
        self._parts: dict[str, _Part] = {}
        self._left_out: Counter[str] = Counter()

    def records(self) -> Iterator[Record]:
        ordered = dict.fromkeys([*(f"data.{part}" for part in _PARTS), *self._files])
        yield Metadata("en")
        for file in (file for file in ordered if file.startswith("data.") and file in self._files):
            name, notice = self._files[file][0], []
            self._parts.clear()
            for number, line in self._lines(file):
                if line.startswith("  "):
                    notice.append(line.strip().partition(" ")[2])
                elif line.strip():
                    if notice:
                        yield Metadata(license=" ".join(" ".join(notice).split()))
                        notice = []
                    place = f"{name}, line {number}"
                    try:
                        yield self._synset(line, place)
                    except (ValueError, LookupError):
                        cause = "this is not a synset, or it is cut short. Copy or download the file again"
                        raise refusal(place, cause) from None
        yield from (Skipped(*counted) for counted in (+self._left_out).items())

    def _lines(self, file: str) -> Iterator[tuple[int, str]]:
        if file not in self._files:
            return iter(())
        name, stream = self._files[file]
        stream.seek(0)
        return lines(name, stream)

    def _fields(self, file: str, splits: int = -1) -> Iterator[list[str]]:
        return (line.split(None, splits) for _, line in self._lines(file) if line[:1].strip())

    def _holds(self, file: str, start: bytes) -> bool:
        if file not in self._files:
            return False
        stream = self._files[file][1]
        stream.seek(int(start[:8]))
        return stream.read(len(start)) == start

    def _part(self, part: str) -> _Part:
        senses = {fields[0]: fields[-int(fields[2]) :] for fields in self._fields(f"index.{part}")}
        forms: dict[str, dict[str, None]] = {}
        for form, *bases in self._fields(f"{part}.exc"):
            for base in bases:
                self._left_out["irregular form of a word that has no synset"] += (
                    bool(senses) and base not in senses
                )
                if form != base:
                    forms.setdefault(base, {})[form] = None
        return senses, forms

    def _id(self, offset: str, type: str) -> str:
        letter = "a" if type == "s" else type
        if (moved := self._shifts.get(letter)) and moved[0] <= offset < moved[1] and offset.isdecimal():
            return f"{int(offset) - moved[2]:08}-{letter}"
        return f"{offset}-{letter}"

    def _synset(self, line: str, place: str) -> Entry:
        head, text = line.split("|", 1)
        fields = head.split()
        offset, file, type = fields[:3]
        _, type_number, part, pos = _TYPES[type]
        if part not in self._parts:
            self._parts[part] = self._part(part)
        senses_of, forms_of = self._parts[part]
        end = 4 + 2 * int(fields[3], 16)
        pointers: dict[tuple[str, str], None] = {}
        frames = end + 1 + 4 * int(fields[end])
        for at in range(end + 1, frames, 4):
            to, letter = fields[at + 1], fields[at + 2]
            pointers[fields[at], f"{to}-n" if letter == "n" else self._id(to, letter)] = None
        extra: dict[str, Any] = {"lexfile": file}
        cluster = ":"
        if type == "s":
            cluster = next((self._heads.get(to, "") for sign, to in pointers if sign == "&"), "")
        headwords, aliases = [], []
        for index, at in enumerate(range(4, end, 2)):
            if (word := fields[at])[-1] == ")" and _MARKER.search(word):
                extra.setdefault("positions", []).append(word)
                word = _MARKER.sub("", word)
            lemma = word.lower()
            count = self._uncounted
            if counts := self._counts.get(lemma):
                count = counts.get(f"{type_number}:{file}:{int(fields[at + 1], 16):02}:{cluster}", count)
            senses = senses_of.get(lemma, ())
            order = senses.index(offset) + 1 if offset in senses else None
            headwords.append(Headword(word.replace("_", " "), count, order))
            for form in forms_of.get(lemma, ()):
                aliases.append(Alias(form.replace("_", " "), "inflection", index))
        relations = tuple([Relation(_RELATIONS.get(sign, sign), target) for sign, target in pointers])
        gloss, examples, credits = _split(text.strip())
        if len(fields) > frames + 1:
            extra["frames"] = " ".join(fields[frames + 1 :])
        if credits:
            extra["credits"] = credits
        id = self._id(offset, type)
        return Entry(gloss, tuple(headwords), id, pos, {}, tuple(aliases), examples, relations, extra, place)


def _split(text: str) -> tuple[str, tuple[str, ...], list[str]]:
    """The definition, the quoted examples after it, and what stands between those, such as their authors.

    A quotation in brackets is part of the definition.
    """
    if '"' in text:
        depth = seen = 0
        for start in _EXAMPLES_START.finditer(text):
            depth += text.count("(", seen, start.start()) - text.count(")", seen, start.start())
            seen = start.start()
            if start[0][0] == ";" or depth <= 0:
                pieces = _EXAMPLE.split(text[start.end() - 1 :])
                examples = (example.strip(" ;") for example in pieces[1::2])
                credits = (piece.strip(' ;:,-"') for piece in pieces[::2])
                return text[:seen].rstrip(" ;:,"), tuple(filter(None, examples)), list(filter(None, credits))
    return text.rstrip(" ;"), (), []
