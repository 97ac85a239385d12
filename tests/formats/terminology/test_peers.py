"""Other programs read the exports. Each runs in an environment of its own, which is kept between runs."""

import json
import subprocess
import sys

import pytest

from lexicon import formats
from lexicon.records import Alias, Entry, Headword, Metadata, Relation
from tests.sql.conftest import fetched

GLOSS = 'chops <wood> & "logs"'
SENSES = [
    Entry(
        f"{GLOSS}\x01",
        (Headword("axe", 4, 2), Headword("R&D")),
        "1 <a>",
        "n",
        aliases=(Alias("axes", "inflection"),),
        examples=("Swing it.",),
        relations=(Relation("hypernym", "tools"), Relation("derivation", "3"), Relation("also", "absent")),
        extra={"translations": {"fr": {"words": ["hache"]}}},
    ),
    Entry("helps", (Headword("أداة"),), "tools", "noun", relations=(Relation("hyponym", "1 <a>"),)),
    Entry("a guitar", (Headword("axe", None, 1),), 3, "noun", aliases=(Alias("axes", "inflection"),)),
]

WN = """
import wn, wn.lmf, wn.validate
wn.config.data_directory = "."
wn.add(path, progress_handler=None)
[lexicon] = wn.lmf.load(path, progress_handler=None)["lexicons"]
report = wn.validate.validate(lexicon, progress_handler=None)
guitar, axe = wn.synsets("axe", pos="n")
found = {
    "faults": [code for code, check in report.items() if check["items"]],
    "definitions": [guitar.definition(), axe.definition().strip()],
    "lemmas": [axe.lemmas(), axe.hypernyms()[0].lemmas(), axe.senses()[0].word().forms()],
    "others": [axe.examples(), axe.senses()[0].counts(), [each.id for each in axe.get_related("other")]],
}
"""
TOOLKIT = """
from translate.storage import tbx
units = tbx.tbxfile.parsefile(path).units
notes = [{note.category: note.text for note in unit.get_common_notes(source=True)} for unit in units]
found = [[unit.source, unit.target or None, its["definition"].strip()] for unit, its in zip(units, notes)]
"""
PYGLOSSARY = """
import lxml.html
from pyglossary.glossary_v2 import Glossary
Glossary.init()
glossary = Glossary()
glossary.directRead(path, formatName="FreeDict")
found = [[entry.l_word, lxml.html.fromstring(entry.defi).text_content()] for entry in glossary]
"""


@pytest.fixture
def read_by(db, tmp_path):
    def run(format, script, *packages):
        def install(folder):
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", *packages], check=True)

        folder = fetched(f"{packages[0]}-{sys.implementation.cache_tag}".replace(".", "_"), install)
        formats.write(tmp_path / "a.json", SENSES, Metadata("en", "CC0"))
        db.import_file(tmp_path / "a.json", name="tools").export(tmp_path / "a.xml", format=format)
        program = f"import json\npath = 'a.xml'\n{script}\nprint(json.dumps(found))"
        return json.loads(subprocess.check_output([folder / "bin/python", "-I", "-c", program], cwd=tmp_path))

    return run


def test_wn_loads_and_validates_the_wordnet(read_by):
    assert read_by("wn-lmf", WN, "wn==1.1.1") == {
        "faults": [],
        "definitions": ["a guitar", GLOSS],
        "lemmas": [["axe", "R&D"], ["أداة"], ["axe", "axes"]],
        "others": [["Swing it."], [4], ["_3"]],
    }


def test_translate_toolkit_reads_the_termbase(read_by):
    assert read_by("tbx", TOOLKIT, "translate-toolkit==3.20.6") == [
        ["axe", "hache", GLOSS],
        ["أداة", None, "helps"],
        ["axe", None, "a guitar"],
    ]


def test_pyglossary_reads_the_tei(read_by):
    found = read_by("tei", PYGLOSSARY, "pyglossary==5.0.10", "lxml")  # 5.4 needs Python 3.12
    # It takes every form for a headword, even that of a translation.
    assert [words for words, _ in found] == [["axe", "R&D", "axes", "hache"], ["أداة"], ["axe", "axes"]]
    for (_, article), gloss in zip(found, [GLOSS, "helps", "a guitar"], strict=True):
        assert gloss in article
