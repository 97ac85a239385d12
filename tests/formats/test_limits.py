"""Each limit of docs/limits.md on files, tried near it and far past it by a process that has caps."""

import gzip
import io
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

MB = 1_000_000
READER = """
import resource, sys
from lexicon import InputError, formats
resource.setrlimit(resource.RLIMIT_AS, (1500 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        print(sum(type(r).__name__ in ("Entry", "WordVectors") for r in formats.read([path])))
    except InputError as error:
        print(error)
"""


def endless(start, piece):
    """Gigabytes of text in a small file: gzip's members are read as one."""
    return gzip.compress(start) + gzip.compress(piece * (MB // len(piece))) * 4000


def field(value):
    return b'{"gloss": "g", "x": %b}' % value


def tei(content):
    return b"<TEI><entry><form><orth>a</orth></form>%b</entry></TEI>" % content


def spread(count):
    return tei(b"".join(b"<orth>%d</orth>" % n for n in range(count)) + b"<sense><def>d</def></sense>" * 99)


def synsets(count):
    entry = b'<LexicalEntry><Lemma writtenForm="a"/><Sense synset="s"/></LexicalEntry>'
    return b"<LexicalResource>%b</LexicalResource>" % (entry * count + b'<Synset id="s"/>' * count)


def homographs(count):
    forms = (b'{"word": "%d", "senses": [{"form_of": [{"word": "a"}]}]}\n' % n for n in range(count))
    return b'{"word": "a", "senses": [{"glosses": ["g"]}]}\n' * count + b"".join(forms)


def spaces(count):
    return b'{"gloss": "g", %b}' % b",".join(b'"s%d": [0.5]' % n for n in range(count))


def zipped(size):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.json", b" " * size + field(b"1"))
    return file.getvalue()


def sheet(last_row):
    book = openpyxl.Workbook()
    book.active.append(["word", "gloss"])
    book.active.append(["a", "g"])
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b'<row r="2"', b'<row r="%d"' % last_row))
    return file.getvalue()


def packed(times):
    return gzip.compress(packed(times - 1)) if times else field(b"1")


TEXT = b"x" * (16 * MB)
ROW = b"word,gloss,note\na,"
TOO_LONG = "over the limit of 32,000,000 bytes"
# The name of the file, one within the limit, one far past it, and the refusal.
CASES = {
    "json-record": lambda: (
        "a.json",
        b'[{"gloss": "%b", "x": "%b"}]' % (TEXT, TEXT[100:]),
        endless(b'[{"gloss": "', b"x"),
        TOO_LONG,
    ),
    "csv-line": lambda: ("a.csv", ROW + TEXT + b"," + TEXT[100:], endless(ROW, b"x"), TOO_LONG),
    "csv-cell": lambda: (
        "a.csv",
        ROW + b'"%b"' % ((TEXT[:99] + b"\n") * 150_000),
        endless(ROW + b'"', TEXT[:99] + b"\n"),
        TOO_LONG,
    ),
    "xml-record": lambda: (
        "a.xml",
        tei(b"<def>%b</def><note n='%b'/>" % (TEXT, TEXT[MB:])),
        endless(b"<TEI><entry n='", b"x"),
        TOO_LONG,
    ),
    "vector-line": lambda: ("a.vec", b"a" + b" 0.5" * 16_000, endless(b"a 0.5 0.5\nb", b" 0.5"), TOO_LONG),
    "gloss": lambda: ("a.csv", ROW + TEXT, ROW + TEXT + TEXT[100:], "the limit is 16,000,000"),
    "headword": lambda: (
        "a.csv",
        b"word,gloss\n%b,g" % TEXT[:1000],
        b"word,gloss\n%b,g" % TEXT,
        "limit of 1,000 bytes",
    ),
    "json-dimensions": lambda: (
        "a.json",
        field(b"[0.5%b]" % (b",1" * 15_999)),
        field(b"[0.5%b]" % (b",1" * MB)),
        "the limit is 16,000",
    ),
    "binary-dimensions": lambda: (
        "a.bin",
        b"1 16000\na " + bytes(64_000),
        b"1 16000000000\na " + bytes(64_000),
        "must have 1 to 16,000",
    ),
    "spaces": lambda: ("a.json", spaces(100), spaces(50_000), "limit of 100 spaces"),
    "json-nesting": lambda: ("a.json", field(b"[" * 100 + b"]" * 100), field(b"[" * 10 * MB), "nested"),
    "xml-nesting": lambda: (
        "a.xml",
        tei(b"<sense>" * 97 + b"<def>d</def>" + b"</sense>" * 97),
        endless(b"<TEI><entry>", b"<a>"),
        "nested more than 100",
    ),
    "wn-lmf-nesting": lambda: (
        "a.xml",
        b"<LexicalResource><Synset>%b</Synset></LexicalResource>" % (b"<a>" * 98 + b"</a>" * 98),
        endless(b"<LexicalResource>", b"<Synset>"),
        "nested more than 100",
    ),
    "columns": lambda: (
        "a.csv",
        b"word,gloss%b\na,b" % (b"," * 16_382),
        b"word,gloss%b\na,b" % (b"," * MB),
        "limit of 16,384 cells",
    ),
    "rows": lambda: ("a.xlsx", sheet(1 << 20), sheet(1 << 40), "more than Excel's 1,048,576 rows"),
    "spread": lambda: ("a.xml", spread(1000), spread(100_000), "over the limit of 1,000,000"),
    "repeated-synsets": lambda: ("a.xml", synsets(99), synsets(20_000), "over the limit of 1,000,000"),
    "repeated-words": lambda: ("a.jsonl", homographs(99), homographs(10_000), "over the limit of 1,000,000"),
    "markdown": lambda: (
        "a.md",
        b"## a\n" + TEXT[:MB],
        endless(b"## a\n", b"x"),
        "limit of 16,000,000 bytes",
    ),
    "yaml": lambda: ("a.yaml", b"a: " + TEXT, endless(b"a: ", b"x"), TOO_LONG),
    "gzip": lambda: (
        "a.json",
        gzip.compress(b" " * MB) * 60 + gzip.compress(field(b"1")),
        endless(b"", b" "),
        "unpacks to more than the limit",
    ),
    "zip": lambda: ("a.zip", zipped(MB), zipped(90 * MB), "unpacks to more than the limit"),
    "archives": lambda: ("a.json", packed(4), packed(200), "nested more than 4"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce RLIMIT_AS")
@pytest.mark.parametrize("case", CASES)
def test_input_is_read_up_to_a_limit_and_refused_past_it(tmp_path, case):
    name, within, past, cause = CASES[case]()
    paths = tmp_path / f"within-{name}", tmp_path / f"past-{name}"
    for path, content in zip(paths, (within, past), strict=True):
        path.write_bytes(content)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space
    done = subprocess.run(
        [sys.executable, "-c", READER, *paths], env=environment, capture_output=True, text=True
    )
    for path in paths:
        path.unlink()
    assert done.returncode == 0, done.stderr
    count, refusal = done.stdout.splitlines()
    assert count == ("99" if case.startswith(("spread", "repeated")) else "1")
    assert cause in refusal
