"""An export that cannot hold all of a sense is imported again, as it is or with edits."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from lexicon import formats
from lexicon.errors import ConflictError
from lexicon.records import Alias, Entry, Headword, Metadata, Relation

FORMATS = pytest.mark.parametrize("format", ["tbx", "tei", "wn-lmf"])
AWKWARD = [
    "a",
    " a",
    "b",
    "a\vb\r\n",
    "a b",
    "<b>&amp;\"'",
    "]]>",
    " ",
    "\x01",
    "~s",
    "_1",
    "1",
    "كِتَاب",
    "a\xa0b",
]
TEXTS = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1)
IDS = st.sampled_from(["1", "a", "d", "_1", "1#2", "x y", "\x02", "_.1", "é", "urn:a"])
SAID = st.fixed_dictionaries({}, optional={"words": st.lists(TEXTS, max_size=2), "gloss": TEXTS, "x": TEXTS})
NAMES = ["note", "Note", "note:note", "source", "ili", "my field", "ids", "by_word", "translations", "?"]
KINDS = ["hypernym", "derivation", "see", "related", "syn", "synonym", "other", "is a", "translations"]


@st.composite
def senses(draw):
    numbers = st.sampled_from([None, 0, 3, 2.5]), st.sampled_from([None, 1, 2])
    words = draw(st.lists(st.builds(Headword, TEXTS, *numbers), max_size=3))
    vias = st.sampled_from(["root", "inflection", "synonym", "abbreviation", "deprecated"])
    aliases = st.builds(Alias, TEXTS, vias, st.integers(0, max(len(words) - 1, 0)))
    extra = draw(st.dictionaries(st.sampled_from(NAMES), TEXTS | st.just("i1") | st.just([1]), max_size=3))
    if draw(st.booleans()):
        extra["translations"] = draw(
            st.dictionaries(st.sampled_from(["fr", "en", "pt-BR", "deu", "ar"]), SAID)
        )
    return Entry(
        draw(TEXTS | st.just("")),
        tuple(words),
        draw(st.none() | IDS | st.integers(0, 2)),
        draw(st.sampled_from([None, "n", "noun", "s", "اسم", "phrase", "u", " odd\x03"])),
        draw(st.sampled_from([{}, {"v": np.array([1, 2], np.float32)}])),
        tuple(draw(st.lists(aliases, max_size=3))),
        tuple(draw(st.lists(TEXTS, max_size=3))),
        tuple(draw(st.lists(st.builds(Relation, st.sampled_from(KINDS), IDS), max_size=3))),
        extra,
    )


def stored(dictionary, folder):
    dictionary.export(folder / "whole.json")
    found = (each for each in formats.read([folder / "whole.json"]) if isinstance(each, Entry))
    return [replace(each, vectors={n: v.tolist() for n, v in each.vectors.items()}) for each in found]


@FORMATS
def test_an_export_that_comes_back_changes_nothing(db, tmp_path, format):
    names = (f"d{number}" for number in itertools.count())

    @settings(max_examples=10, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.lists(senses(), min_size=10, max_size=12), st.booleans())
    def check(entries, force):
        formats.write(tmp_path / "a.json", entries, Metadata("en"))
        dictionary = db.import_file(tmp_path / "a.json", name=(name := next(names)))
        dictionary.export(tmp_path / "a.xml", format=format)
        again = db.import_file(tmp_path / "a.xml", name=name, replace=True, force=force, dry_run=True)
        assert (list(again.summary.differences), again.summary.unchanged) == ([], len(entries))

    check()


AXE = Entry(
    "chops\vwood",
    (Headword("axe", 2.5, 2), Headword("hachet", 0.5, 1)),
    7,
    "n",
    {"v": np.array([1, 2], np.float32)},
    (Alias("hachets", "plural", 1), Alias("ax", "spelling")),
    ("Swing it.",),
    (Relation("hypernym", "8"), Relation("is used by", "8"), Relation("hypernym", "absent")),
    {"owner": ["Ann"], "Note": "old", "translations": {"fr": {"words": ["hach"], "checked": True}}},
)


@pytest.fixture
def tools(db, tmp_path):
    others = [Entry("helps", (Headword("tool"),), 8), Entry("cuts", (Headword("saw"),))]
    formats.write(tmp_path / "a.json", [AXE, *others], Metadata("en"))
    return db.import_file(tmp_path / "a.json", name="tools")


def edit(path, *changes):
    text = path.read_text(encoding="utf-8")
    for old, new in changes:
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


@FORMATS
def test_an_edit_changes_only_what_was_edited(db, tools, tmp_path, format):
    before = stored(tools, tmp_path)
    tools.export(path := tmp_path / "a.xml", format=format)
    tools.edit("8", gloss="helps a hand")
    edit(path, (">hachet<", ">hatchet<"), ('"hachet"', '"hatchet"'), (">hach<", ">hache<"))
    edit(path, (">old<", ">new<"), ('"old"', '"new"'), ("Swing it", "Lift it"), (">cuts<", ">cuts wood<"))
    db.import_file(path, name="tools", replace=True)
    french = {"words": ["hach" if format == "wn-lmf" else "hache"], "checked": True}
    assert stored(tools, tmp_path) == [
        replace(
            before[0],
            headwords=(Headword("axe", 2.5, 2), Headword("hatchet", 0.5, 1)),
            examples=("Lift it.",),
            extra={"owner": ["Ann"], "Note": "new", "translations": {"fr": french}},
        ),
        replace(before[1], gloss="helps a hand"),
        replace(before[2], gloss="cuts wood"),
    ]


@FORMATS
def test_what_an_editor_deletes_goes(db, tools, tmp_path, format):
    tools.export(path := tmp_path / "a.xml", format=format)
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    gone = (">ax<", '"ax"', "hypernym", "superordinate")
    path.write_text("".join(line for line in lines if not any(each in line for each in gone)), "utf-8")
    db.import_file(path, name="tools", replace=True)
    axe = stored(tools, tmp_path)[0]
    assert (axe.aliases, axe.relations, axe.extra) == (AXE.aliases[:1], AXE.relations[1:], AXE.extra)


def test_edits_of_one_field_on_both_sides_clash(db, tools, tmp_path):
    tools.export(path := tmp_path / "a.tbx")
    tools.edit("8", gloss="helps a hand")
    edit(path, (">helps<", ">aids<"))
    with pytest.raises(ConflictError, match="gloss"):
        db.import_file(path, name="tools", replace=True)


def test_what_a_format_cannot_hold_is_counted(tools, tmp_path):
    assert tools.export(tmp_path / "a.tbx").skipped == {
        "vector": 1,
        "control character": 1,
        "frequency of a word": 2,
        "order of a word's senses": 2,
        "alias": 1,
        "kind of an alias": 1,
        "relation": 2,
        "extra field": 1,
        "translation, or a part of one": 1,
    }
