"""Fuzzes the parsers. Anything but records or a lexicon.Error is a finding. See docs/limits.md."""

import argparse
import gzip
import io
import random
import re
import sys
import tarfile
import tempfile
import warnings
import zipfile
from collections import deque
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import atheris
import numpy as np
import xlwt

ROOMS = ["lexicon.formats", "lexicon.store", "lexicon.search", "lexicon.annotate"]
with atheris.instrument_imports(include=ROOMS):
    from lexicon import Error, formats
    from lexicon.annotate.markup import format_of, prose_of
    from lexicon.formats.exchange.edits import completion_of
    from lexicon.formats.word_pairs import read_pairs
    from lexicon.records import Alias, Entry, Headword, Metadata, Relation, Stamp
    from lexicon.search.filters import Filter
    from lexicon.store.admin.backup_file import Sections, framed
    from lexicon.store.write.identity import digest

    for format in formats.FORMATS.values():
        import_module(f"lexicon.formats.{format.read.rpartition('.')[0]}")

FOLDER = tempfile.TemporaryDirectory()
FILE = Path(FOLDER.name) / "input"
SEEDS = Path(__file__).parent / "seeds"
SHEET = "xl/worksheets/sheet1.xml"
EXPORTED = Entry(
    "a tool",
    (Headword("axe", 2.0, 1), Headword("ax")),
    "1",
    "noun",
    aliases=(Alias("axes", "inflection"), Alias("AX", "abbreviation", 1), Alias("ak", "root")),
    examples=("swing it",),
    relations=(Relation("hypernym", "1"),),
    extra={"note": "old", "translations": {"fr": {"words": ["hache"], "gloss": "outil"}}},
)


def exported(format):
    formats.write(FILE, [EXPORTED], Metadata("en", stamp=Stamp(1, "0" * 8, "f")), format)
    return FILE.read_bytes()


with zipfile.ZipFile(io.BytesIO(exported("xlsx"))) as book:
    WORKBOOK = {name: book.read(name) for name in book.namelist()}


def dictionary(format=None, **options):
    for record in formats.read([FILE], formats.ReadOptions(format, **options)):
        if isinstance(record, Entry):
            digest(record)  # what a reader lets through must be fit to store
        elif not isinstance(record, Metadata) or record != Metadata():
            texts = [getattr(record, name, None) for name in ("id", "word", "language", "license")]
            assert b"\0" not in "".join(filter(None, texts)).encode()


def stardict():
    """One input is the .idx, the .syn and the .dict, parted at the first two line ends."""
    FILE.with_suffix(".ifo").write_text("StarDict's dict ifo file\n")
    for kind, part in zip(("idx", "syn", "dict"), (FILE.read_bytes() + b"\n\n").split(b"\n", 2), strict=True):
        FILE.with_suffix(f".{kind}").write_bytes(part)
    deque(formats.read([FILE.with_suffix(".ifo")]), 0)


def dictd():
    """One input is the .index and the .dict, parted at the first blank line."""
    index, _, articles = FILE.read_bytes().partition(b"\n\n")
    FILE.with_name("dictd.index").write_bytes(index)
    FILE.with_name("dictd.dict").write_bytes(articles + b"\n" * 4096)  # so that most offsets stay inside
    for record in formats.read([FILE.with_name("dictd.index")]):
        if isinstance(record, Entry):
            digest(record)


def within(archive, name):
    """The input is one member, since a changed archive only fails its checksum."""
    members = {**archive, name: FILE.read_bytes()}
    with zipfile.ZipFile(FILE, "w") as file:
        for member in members.items():
            file.writestr(*member)
    dictionary()


def edited_export():
    """What a merge makes of an export that was changed, in a format that cannot hold a whole sense."""
    records = list(formats.read([FILE]))
    stamps = [record.stamp for record in records if isinstance(record, Metadata) and record.stamp]
    if complete := completion_of(stamps, "en", {EXPORTED.id}):
        for row in (record for record in records if isinstance(record, Entry)):
            formats.check(merged := complete(EXPORTED, row))
            digest(merged)


def backup():
    sections = Sections("input", io.BytesIO(FILE.read_bytes()))
    deque(sections.next(), 0)
    sections.finish()


def pattern():
    found = Filter.of(None, FILE.read_bytes().decode(errors="surrogateescape"))
    for word in ("c++ and ice cream", "water", "a" * 60):
        if found.allows(word, None) and word.isalpha():
            assert all(re.search(sieve, word) for sieve in found.sieves)


def prose():
    """Every character of a document's prose must lead back into the document, in order."""
    source = FILE.read_bytes().decode(errors="replace")
    for format in {"markdown", "html", format_of(source)}:
        found = prose_of(source, format)
        places = np.array([at for at, letter in enumerate(found.text) if letter.isalpha()], np.int64)
        starts, ends = found.in_source(places, places + 1)
        assert len(found.text) == len(found.shown) and (np.diff(starts) >= 0).all()
        assert ((starts >= 0) & (starts < ends) & (ends <= len(source))).all()


TARGETS = {
    "any": dictionary,
    **{name: partial(dictionary, name) for name in formats.FORMATS},
    "columns": lambda: dictionary("csv", word_column=2, gloss_column="3", separator="|", encoding="cp1256"),
    "stardict-parts": stardict,
    "dictd-parts": dictd,
    "ods-content": partial(
        within, {"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}, "content.xml"
    ),
    "xlsx-sheet": partial(within, WORKBOOK, SHEET),
    "edited-export": edited_export,
    "task": lambda: formats.read_task(FILE),
    "submission": lambda: formats.read_vectors(FILE),
    "pairs": lambda: list(read_pairs(FILE)),
    "backup": backup,
    "pattern": pattern,
    "prose": prose,
}


def run(targets, data):
    """The first byte chooses the parser, and the rest is the file."""
    if data:
        FILE.write_bytes(data[1:])
        with suppress(Error):
            TARGETS[targets[data[0] % len(targets)]]()


def mutated(data, most, seed):
    """Few changes of bytes leave XML or YAML well-formed, so every other change moves a whole piece."""
    chance = random.Random(seed)
    pattern, known = chance.choice(PIECES)
    if seed % 2 or not (found := list(pattern.finditer(data, 1))):
        return atheris.Mutate(data, most)
    old = chance.choice(found)
    new = chance.choice((b"", old[0] * 2, chance.choice(found)[0], chance.choice(known)))
    return (data[: old.start()] + new + data[chance.choice((old.start(), old.end())) :])[:most]


def seeds():
    """Every parser gets each of these; libFuzzer keeps those that reach new code."""
    files = [path.read_bytes() for path in sorted(SEEDS.rglob("*.*"))]
    zipped, tarred, xls = io.BytesIO(), io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("a.csv", "word,gloss\na,b\n")
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        archive.add(SEEDS / "table.tsv", "a.tsv")
    sheet = (book := xlwt.Workbook()).add_sheet("Terms")
    sheet.write_merge(1, 2, 0, 0, "axe")
    for cell in ((0, 0, "Term"), (0, 1, "Definition"), (1, 1, "a tool"), (2, 1, 1.5)):
        sheet.write(*cell)
    book.save(xls)
    files += [zipped.getvalue(), tarred.getvalue()[:2048], xls.getvalue(), gzip.compress(files[0])]
    files += [WORKBOOK[SHEET], *map(exported, ("csv", "tbx", "tei", "wn-lmf"))]
    files.append(exported("csv").replace(b"_details", b"notes"))
    return [*files, rb"w?#*[a]\*,*@-xy+ater", b"//aw?//er", b"".join(framed([[b"rows"]]))]


FILES = seeds()
# A line, an element, an attribute, a text or a value, and a word; each with those that the seeds have.
PIECES = [
    (pattern, sorted({found[0] for seed in FILES for found in pattern.finditer(seed)}))
    for pattern in map(
        re.compile,
        (
            rb".*\n",
            rb"(?s)<([\w:-]+)(?:[^<>]*/>|.*?</\1>)",
            rb' [\w:-]+="[^"]*"',
            rb'(?<=[>"])[^<>"]+',
            rb"\w+",
        ),
    )
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Any other argument is libFuzzer's.", allow_abbrev=False)
    parser.add_argument("--only", action="append", choices=TARGETS, help="a parser; may be repeated")
    given, arguments = parser.parse_known_args()
    targets = given.only or list(TARGETS)
    warnings.simplefilter("ignore", UserWarning)
    Filter.of(None, "a*").allows("a", None)  # compiles its kernels, which would pass for a hang
    (corpus := Path(FOLDER.name) / "corpus").mkdir()
    for number, seed in enumerate(FILES):
        for target in range(len(targets)):
            (corpus / f"{number}-{target}").write_bytes(bytes([target]) + seed)
    if all(argument.startswith("-") for argument in arguments):  # no file to run again
        arguments.append(str(corpus))
    atheris.Setup(
        [sys.argv[0], "-timeout=10", "-rss_limit_mb=1500", *arguments],
        partial(run, targets),
        custom_mutator=mutated,
    )
    atheris.Fuzz()
