"""The table of formats, how one is chosen, and the values that callers of this room hold."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from lexicon.checks import check_location
from lexicon.errors import InputError, option
from lexicon.formats.signs import is_json_map
from lexicon.formats.unread import XML_ROOT

if TYPE_CHECKING:
    from lexicon.records import Floats

Location: TypeAlias = str | os.PathLike[str]

COMPRESSED = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
ARCHIVES = ".zip", ".tar", ".tgz"


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What a user says about a source. None leaves the format to be chosen, and means UTF-8."""

    format: str | None = None
    encoding: str | None = None
    language: str | None = None
    word_column: str | int | None = None
    gloss_column: str | int | None = None
    id_column: str | int | None = None
    separator: str | None = None
    sheet: str | int | Sequence[str | int] | None = None
    stored_language: str | None = None
    """That of the dictionary that is being updated. A source in several languages keeps to it."""
    is_export: bool = False
    """Whether it is an export, even if it has lost its mark."""


@dataclass(frozen=True, slots=True)
class Query:
    """A gloss to predict for. `id` is as written."""

    id: str | int | None
    gloss: str
    place: str


class Task(NamedTuple):
    """The glosses of a task file, and the names of the spaces that it carries."""

    queries: list[Query]
    spaces: tuple[str, ...]
    is_mapped: bool


class Vectors(NamedTuple):
    """The ids of n records, and an (n, d) matrix for each space."""

    ids: list[str | int | None]
    spaces: dict[str, Floats]


@dataclass(frozen=True, slots=True)
class Format:
    """A format's file names, how its content starts, and its functions as `module.function`.

    `read` takes the run of neighbouring files that are in the format, as an iterator of `Source`, since
    some formats spread over a folder, and yields records. `write` takes entries and metadata, and yields
    bytes, and a `Skipped` for whatever the format cannot hold.
    """

    suffixes: tuple[str, ...]
    start: bytes | Callable[[bytes], bool]
    read: str
    write: str | None = None
    names: str | None = None
    """A pattern for whole file names, where extensions do not tell."""
    is_binary: bool = False
    has_other_uses: bool = False
    """Whether such a file in a folder may as well be its documentation or its settings."""
    capacity: str | None = None
    """Its `exchange.capacity.Capacity`, if it cannot hold all of a sense. Its writer then marks the senses
    itself, and takes the dictionary's name too."""

    def load(self, role: str) -> Any:
        module, name = getattr(self, role).rsplit(".", 1)
        return getattr(import_module(f"lexicon.formats.{module}"), name)

    def evidence(self, name: str, head: bytes) -> tuple[bool, bool]:
        """Whether the content fits, and whether the name does: the content counts for more."""
        is_named = self.names and re.fullmatch(self.names, plain_name(name))
        fits = self.start(head) if callable(self.start) else re.match(self.start, head, re.DOTALL)
        return bool(fits), bool(is_named) or suffix(name) in self.suffixes


_XML = rb"\s*(?:<[?!].*?)?"
# A file that a TEI file includes.
_TEI_PART = XML_ROOT + rb"((div|body|entry|superEntry|teiHeader)\b|[^>]*=.http://www.tei-c.org/ns/1.0)"
_NOT_WIKTEXTRACT = rb'(?!.*"(senses"\s*:\s*\[\s*\{|head_templates"|etymology_templates"|table-tags"))'
# A count and a dimension, or a key and numbers with fractions, or the mark of a fastText model.
_VECTORS = (
    rb"\s*\d+[ \t]+\d+[ \t\r]*\n"
    rb"|[^\n]{1,200}?([ \t]+[-+]?\d*\.\d[-+\deE]*+(?=\s)){2}[-+\d.eE \t\r]*+(\n|$)"
    rb"|\xba\x16O/"
)
# Too weak a sign for a file in a folder: WordNet's index.sense looks like this.
_WHOLE_VECTORS = rb"\s*+(\S{1,200}+([ \t]++[-+]?\.?\d[-+\d.eE]*+){2,}+[ \t\r]*+(\n|$)|(?<=\n)$){2}"
# A heading with a blank line under it, or the rule under a table's header.
_MARKDOWN = rb"\s*#{1,3} [^\n]*\n\r?\n.*?(?<=\n)#{1,6} |.*?\n\|[ :]*-{3}[-|: ]*\r?\n"
_RDF = (
    rb"(\s|#[^\n]*\n)*+((@prefix|@base|(?i:prefix|base))\s+(\S*:)?\s*<|<\w+:[^\s<>]*>\s+<\w+:[^\s<>]*>\s)|"
    + XML_ROOT
    + rb"(\w+:)?RDF\b"
)
_NO_SIGN = rb"(?!)"
# Both have a .dict, and only the files that come with it tell whose it is.
_INDEXED = Format((".ifo",), rb"StarDict's dict ifo", "glossaries.indexed.read")
_OTHER_NAMES = {
    "md": "markdown",
    "yml": "yaml",
    "rdf": "skos",
    "turtle": "skos",
    "glove": "word2vec",
    "fasttext": "word2vec",
    "iso-lmf": "lmf",
    "kaikki": "wiktextract",
}

# Of formats with the same evidence the first is chosen, so a narrow one goes above a wide one.
FORMATS = {
    "wordnet": Format(
        (),
        rb"(  \d+ [^\n]*\n)*\d{8} \d\d [nvasr] [0-9a-f]{2} ",
        "wordnet.read",
        names=r"(data|index)\.(noun|verb|adj|adv)|(noun|verb|adj|adv)\.exc|cntlist\.rev",
    ),
    "wn-lmf": Format(
        (),
        _XML + rb"<LexicalResource\b(?!.*<feat\b)",
        "xml.wn_lmf.read",
        "exchange.wn_lmf.write",
        capacity="exchange.wn_lmf.CAPACITY",
    ),
    "lmf": Format((".lmf",), _XML + rb"<(LexicalResource|Lexicon)\b", "xml.iso_lmf.read"),
    "tei": Format(
        (".tei",),
        _XML + rb"<(\w+:)?(TEI|teiCorpus)\b|" + _TEI_PART,
        "xml.tei.read",
        "exchange.tei.write",
        capacity="exchange.tei.CAPACITY",
    ),
    "tbx": Format(
        (".tbx",),
        XML_ROOT + rb"(\w+:)?(tbx|martif)\b",
        "terminology.tbx.read",
        "exchange.tbx.write",
        capacity="exchange.tbx.CAPACITY",
    ),
    "lift": Format((".lift",), XML_ROOT + rb"lift[\s>/]", "terminology.lift.read"),
    "skos": Format((".ttl", ".rdf", ".owl", ".nt", ".skos"), _RDF, "terminology.skos.read"),
    "omw": Format((), rb"(#[^\r\n]*+|\s)*+\d{8}-[nvasr]\t", "omw.read"),
    "map": Format((), is_json_map, "glossaries.maps.read_json", has_other_uses=True),
    "json": Format((".json",), _NOT_WIKTEXTRACT + rb"\s*\[\s*[{\]]", "task.reader.read", "task.writer.array"),
    "jsonl": Format(
        (".jsonl", ".ndjson"), _NOT_WIKTEXTRACT + rb'\s*\{\s*"', "task.reader.read", "task.writer.lines"
    ),
    "wiktextract": Format((), rb'[\s\[]*\{\s*"', "wiktextract.read"),
    "xlsx": Format(
        (".xlsx", ".xlsm"),
        rb"PK\x03\x04.{26}(\[Content_Types\]|_rels/|docProps/|xl/)",
        "tables.workbook.read",
        "tables.xlsx_writer.write",
        is_binary=True,
    ),
    "xls": Format((".xls",), rb"\xd0\xcf\x11\xe0", "tables.xls.read", is_binary=True),
    "ods": Format(
        (".ods",), rb"PK\x03\x04.{26}mimetype.{0,40}application/vnd.oasis", "tables.ods.read", is_binary=True
    ),
    "stardict": _INDEXED,
    "dictd": _INDEXED,
    "markdown": Format(
        (".md", ".markdown", ".mdx"), _NO_SIGN, "glossaries.markdown.read", has_other_uses=True
    ),
    "yaml": Format((".yaml", ".yml"), _NO_SIGN, "glossaries.maps.read_yaml", has_other_uses=True),
    "tabfile": Format((), rb'\s*"?##\w+"? *\t[^\t\r\n]*\t*[\r\n]', "glossaries.tabfile.read"),
    "word2vec": Format((".vec",), _VECTORS, "word_vectors.read"),
    "csv": Format((".csv",), _NO_SIGN, "tables.delimited.read", "tables.writer.write"),
    "tsv": Format((".tsv", ".tab"), _NO_SIGN, "tables.delimited.read"),
}
_NEVER_JSON = {".npy", ".npz", ".xml", ".bin", *ARCHIVES}.union(
    *(format.suffixes for name, format in FORMATS.items() if name not in ("json", "jsonl", "yaml"))
)


def shown(location: Location) -> str:
    """A location for a message. A URL loses its password, and its query, where a signed link has a secret."""
    text = check_location(location)
    return re.sub(r"://([^/]*:.*|[^/]*)@", "://", text).partition("?")[0] if "://" in text else text


def local_path(location: Location) -> Path:
    return Path(os.path.expanduser(location))  # noqa: PTH111 (Path's raises on "~x")


def plain_name(name: Location) -> str:
    """A file's name without its folder and its compression: `a.json` for `data/a.JSON.gz`."""
    path = PurePath(check_location(name).lower())
    return path.stem if path.suffix in COMPRESSED else path.name


def suffix(name: Location) -> str:
    return PurePath(plain_name(name)).suffix


def named(name: str) -> Format:
    if (key := _OTHER_NAMES.get(name.lower(), name.lower())) not in FORMATS:
        raise InputError(
            f"There is no format {name!r}. Give {option('format')} one of: {', '.join(FORMATS)}."
        )
    return FORMATS[key]


def recognised(name: str, head: bytes) -> Format | None:
    if suffix(name) in FORMATS["markdown"].suffixes:  # a page may start with anything, such as HTML
        return FORMATS["markdown"]
    if is_json_map(head) and suffix(name) not in FORMATS["jsonl"].suffixes:
        return FORMATS["map"]
    best = max(FORMATS.values(), key=lambda format: format.evidence(name, head))
    return best if any(best.evidence(name, head)) else None


def guessed(name: str, head: bytes) -> Format | None:
    """The format of a file that a user named and that nothing else fits: a table, if it has a delimiter."""
    if re.match(_WHOLE_VECTORS, head):
        return FORMATS["word2vec"]
    is_table = suffix(name) != ".xml" and not head.lstrip().startswith(b"<") and re.search(rb"[\t;,|]", head)
    if re.match(_MARKDOWN, head, re.DOTALL):
        return FORMATS["markdown"]
    return FORMATS["csv"] if is_table else None


def wants_vectors(path: Location, name: str | None) -> bool:
    """Whether an export is of a space's words."""
    return name.lower() == "word2vec" if name else suffix(path) in (".vec", ".txt", ".bin")


def check_submission_name(path: Location) -> None:
    if suffix(path) in _NEVER_JSON and not check_location(path).lower().endswith(".zip"):
        raise InputError(f"Cannot write {path}: a submission is JSON. End the name in .json, .jsonl or .zip.")


def format_to_write(path: Location, name: str | None) -> Format:
    """The format that was asked for, else the one that the file's name suggests, else JSON's."""
    writable = {key: format for key, format in FORMATS.items() if format.write}
    if name is None:
        ending = suffix(path)
        default = ending[1:] if ending in _NEVER_JSON else "json"
        name = next((key for key, format in writable.items() if ending in format.suffixes), default)
    if name.lower() not in writable:
        raise InputError(
            f"Cannot write {path} as {name}. Give {option('format')} one of: {', '.join(writable)}, word2vec."
        )
    return writable[name.lower()]
