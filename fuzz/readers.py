"""Fuzzes the parsers. Anything but records or a lexicon.Error is a finding. See docs/limits.md."""

import gzip
import io
import sys
import tarfile
import tempfile
import warnings
import zipfile
from collections import deque
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["lexicon.formats", "lexicon.store", "lexicon.search"]):
    from lexicon import Error, formats
    from lexicon.formats.word_pairs import read_pairs
    from lexicon.records import Entry, Metadata
    from lexicon.search.filters import Filter
    from lexicon.store.admin.backup_file import Sections, framed
    from lexicon.store.write.identity import digest

    for format in formats.FORMATS.values():
        import_module(f"lexicon.formats.{format.read.rpartition('.')[0]}")

FOLDER = tempfile.TemporaryDirectory()
FILE = Path(FOLDER.name) / "input"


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


def ods():
    """The input is the XML inside, since a changed archive only fails its checksum."""
    content = FILE.read_bytes()
    with zipfile.ZipFile(FILE, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content)
    dictionary()


def backup():
    sections = Sections("input", io.BytesIO(FILE.read_bytes()))
    deque(sections.next(), 0)
    sections.finish()


def pattern():
    Filter.of(None, FILE.read_bytes().decode(errors="surrogateescape")).allows("c++ and ice cream", None)


TARGETS = {
    "any": dictionary,
    **{name: lambda name=name: dictionary(name) for name in formats.FORMATS},
    "columns": lambda: dictionary("csv", word_column=2, gloss_column="3", separator="|", encoding="cp1256"),
    "stardict parts": stardict,
    "ods content": ods,
    "task": lambda: formats.read_task(FILE),
    "submission": lambda: formats.read_vectors(FILE),
    "pairs": lambda: list(read_pairs(FILE)),
    "backup": backup,
    "pattern": pattern,
}


def run(data):
    """The first byte chooses the parser, and the rest is the file."""
    if data:
        FILE.write_bytes(data[1:])
        with suppress(Error):
            list(TARGETS.values())[data[0] % len(TARGETS)]()


def seeds():
    """Each seed file for each parser; libFuzzer keeps those that reach new code."""
    files = [path.read_bytes() for path in sorted((Path(__file__).parent / "seeds").rglob("*.*"))]
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("a.csv", "word,gloss\na,b\n")
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        archive.add(Path(__file__).parent / "seeds" / "table.tsv", "a.tsv")
    files += [zipped.getvalue(), tarred.getvalue()[:2048], gzip.compress(files[0]), b"w?r*[a]"]
    files.append(b"".join(framed([[b"rows"]])))
    return [bytes([target]) + file for target in range(len(TARGETS)) for file in files]


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    (corpus := Path(FOLDER.name) / "corpus").mkdir()
    for number, seed in enumerate(seeds()):
        (corpus / str(number)).write_bytes(seed)
    replays = any(not argument.startswith("-") for argument in sys.argv[1:])
    atheris.Setup([*sys.argv, "-timeout=10", "-rss_limit_mb=1500", *[str(corpus)] * (not replays)], run)
    atheris.Fuzz()
