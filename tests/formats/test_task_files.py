import json
import random
import tracemalloc

import numpy as np
import pytest

from lexicon.errors import InputError
from lexicon.formats import Query, ReadOptions, check, read, read_task, read_vectors
from lexicon.formats.files import json_blocks
from lexicon.records import Alias, Entry, Headword, Metadata


@pytest.fixture
def file(tmp_path):
    def make(content):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path = tmp_path / "a.json"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return make


def entries(path, **options):
    return [record for record in read([path], ReadOptions(**options)) if isinstance(record, Entry)]


def test_a_record_is_read_as_meant(file):
    record = {"ID": 7, "Word": 1984, "pos": None, "GLOSS": "a year", "enId": "[]", "Example": "in 1984"}
    record |= {"SGNS": "[0.5, -2]", "Mine": [1, 0.25], "electra": None, "char": [], "counts": 3}
    [entry] = entries(file([record]))
    assert (entry.id, entry.headwords, entry.pos, entry.gloss) == (7, (Headword("1984"),), None, "a year")
    assert {space: v.tolist() for space, v in entry.vectors.items()} == {"sgns": [0.5, -2], "Mine": [1, 0.25]}
    assert entry.vectors["sgns"].dtype == np.float32
    assert (entry.examples, entry.extra, entry.place) == (("in 1984",), {"counts": 3}, "a.json, record 1")


@pytest.mark.parametrize(
    ("field", "values", "is_space"),
    [
        ("enId", [[1, 2], "[3]"], False),
        ("years", [[1990, 1991], [2001, 2002]], False),
        ("token_ids", [list(range(20))] * 2, False),
        ("lengths", [list(range(20)), list(range(30))], False),
        ("note", ["[1.5 kg]", "[1] see above [2]"], False),
        ("nearest", [["cat", 0.5], ["dog", 0.25]], False),
        ("quantised", [list(range(20))] * 2, True),
        ("sgns", [[1, 0], [0, 1]], True),
        ("mine", [[0, 0], [0.5, 1]], True),
        ("printed", ["[ 1.  -0.5]", "[2.5e-01 1.0e+00]"], True),
    ],
)
def test_only_vectors_become_spaces(file, field, values, is_space):
    found = entries(file([{"gloss": "", field: value} for value in values]))
    assert [list(entry.vectors) for entry in found] == [[field] if is_space else []] * 2
    assert [entry.extra for entry in found] == [{} if is_space else {field: value} for value in values]


@pytest.mark.parametrize(
    ("fields", "language"),
    [
        ({"id": "ar.123"}, "ar"),
        ({"id": "en.train.1"}, "en"),
        ({"id": "zz.1"}, None),
        ({"id": "id.1"}, None),
        ({"id": "be.v.01"}, None),
        ({"id": "ar.1", "argloss": "قط"}, None),
    ],
)
def test_an_id_prefix_gives_the_language(file, fields, language):
    assert list(read([file([{"gloss": "x", **fields}])]))[:-1] == ([Metadata(language)] if language else [])


LAYOUTS = {
    "one line": json.dumps,
    "pretty": lambda records: json.dumps(records, indent=2, ensure_ascii=False),
    "a record a line": lambda records: "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n",
    "lines": lambda records: "\n".join(map(json.dumps, records)),
    "windows": lambda records: "\ufeff" + "".join(json.dumps(record) + "\r\n\r\n" for record in records),
    "pretty stream": lambda records: "\n".join(json.dumps(record, indent=1) for record in records),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("block", [1, 50, 700])
def test_any_layout_and_block_size_give_the_same_records(file, monkeypatch, layout, block):
    monkeypatch.setattr(json_blocks, "BLOCK_BYTES", block)
    pick = random.Random(block).choice
    texts = ['}, {"gloss": ', "قِطّ", "\\", "]", "😀", "\u2028", ""]
    records = [
        {"gloss": pick(texts) + pick(texts), "id": i, "more": [{"gloss": pick(texts)}] * pick([1, 3])}
        for i in range(60)
    ]
    found = entries(file(LAYOUTS[layout](records)))
    assert [{"gloss": entry.gloss, "id": entry.id, **entry.extra} for entry in found] == records
    assert found[-1].place == "a.json, record 60"


@pytest.mark.parametrize("layout", ["[{}]", "{}"])
@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"gloss": "", "v": [1.0]}', "wrong length: 1 numbers, where the file's first has 2"),
        ('{"gloss": "", "v": [1, NaN]}', "NaN at position 2"),
        ('{"gloss": "", "v": "[nan, 1]"}', "NaN at position 1"),
        ('{"gloss": "", "v": [1, -Infinity]}', "Infinity"),
        ('{"gloss": "", "v": [1, 1e39]}', "too large"),
        ('{"gloss": "", "v": [1, "2"]}', '"2" at position 2'),
        ('{"gloss": "", "v": [null, 2]}', "null at position 1"),
        ('{"gloss": "", "v": [true, 2]}', "true at position 1"),
        ('{"gloss": "", "v": "[1, 2"}', "must be a list of numbers"),
        (r'{"gloss": "a\u0000"}', "the gloss contains a NUL"),
        (r'{"gloss": "", "more": {"a": ["\ud800"]}}', "'more' contains a lone surrogate"),
        ('{"word": "a", "v": [1, 2]}', "no field 'gloss'. Its fields are 'word', 'v'"),
        ('{"gloss": ["a"]}', "the gloss must be text"),
        ('{"gloss": "", "id": true}', "the id must be"),
        ('{"gloss": "" "id": 1}', "not valid JSON"),
        ("[1]", "not an object"),
        pytest.param('{"gloss": "", "a": ' + "[" * 9999 + "]" * 9999 + "}", "nested", id="deep"),
    ],
)
def test_a_bad_record_is_refused_with_file_record_and_cause(file, monkeypatch, layout, record, cause):
    monkeypatch.setattr(json_blocks, "BLOCK_BYTES", 200)
    good = ['{"gloss": "a", "v": [0.5, 2]}'] * 16
    path = file(layout.format(("\n" if layout == "{}" else ",").join([*good, record, *good])))
    with pytest.raises(InputError, match=rf"^a\.json, record 17: .*{cause}"):
        entries(path)


def test_an_array_cut_anywhere_is_refused(file):
    text = json.dumps([{"gloss": "قط]}", "v": [-1e-7, 2.5], "x": None}] * 2, ensure_ascii=False).encode()
    for end in range(1, len(text)):
        with pytest.raises(InputError, match=r"record \d: the file is cut short"):
            entries(file(text[:end]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n", "empty"),
        ("<html>", "not JSON"),
        ('[{"gloss": ""}] [{"gloss": ""}]', "more text after"),
        ('[{"gloss": ""},]', "after the last comma"),
    ],
)
def test_a_bad_file_is_refused(file, text, cause):
    with pytest.raises(InputError, match=cause):
        entries(file(text))


def test_a_record_past_the_limit_is_refused(file, monkeypatch):
    monkeypatch.setattr(json_blocks, "MAX_RECORD_BYTES", 1000)
    with pytest.raises(InputError, match="record 2: the record is over the limit"):
        entries(file([{"gloss": "a" * 900}, {"gloss": "a" * 1100}]))


@pytest.mark.parametrize("encoding", ["cp1256", "utf-16-le", "utf-16-be"])
def test_another_encoding_is_refused_until_it_is_named(file, encoding):
    path = file('[{"gloss": "قط"}]'.encode(encoding))
    with pytest.raises(InputError, match="`encoding`"):
        entries(path)
    assert entries(path, encoding=encoding) == [Entry("قط")]
    assert read_task(path, encoding).queries[0].gloss == "قط"


def test_memory_does_not_grow_with_the_file(file):
    path = file([{"gloss": "a" * 5000, "v": [0.5] * 20}] * 3000)
    next(read([path]))
    tracemalloc.start()
    try:
        assert sum(1 for _ in read([path])) == 3000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
    finally:
        tracemalloc.stop()


def test_glosses_are_read_whatever_else_a_record_holds(file):
    path = file(
        r'[{"id": 1, "gloss": "a", "word": "\ud800", "sgns": [NaN, "x"]}, {"gloss": null, "sgns": 4}]'
    )
    queries = [Query(1, "a", "a.json, record 1"), Query(None, "", "a.json, record 2")]
    assert read_task(path) == (queries, ("sgns",), False)


def test_vectors_need_no_gloss(file):
    ids, spaces = read_vectors(file([{"id": "a", "sgns": [1, 2]}, {"id": "a", "sgns": [3, 4]}]))
    assert (ids, spaces["sgns"].tolist(), spaces["sgns"].dtype) == (["a", "a"], [[1, 2], [3, 4]], np.float32)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"sgns": [1]}, {}], "record 2: there is no vector 'sgns'"),
        ([{}, {"sgns": [1]}], "record 1: there is no vector 'sgns'"),
        ([{"sgns": [float("nan")]}], "record 1: .*NaN"),
        ([{"id": 1}], "no record has a vector"),
    ],
)
def test_every_record_needs_every_space(file, records, message):
    with pytest.raises(InputError, match=message):
        read_vectors(file(records))


@pytest.mark.parametrize(
    "entry",
    [
        lambda over: Entry("", (Headword("ق" * 500 + "a" * over),)),
        lambda over: Entry("", id="a" * (1000 + over)),
        lambda over: Entry("", aliases=(Alias("a" * (1000 + over), "form"),)),
        lambda over: Entry("", (Headword("a"),), aliases=(Alias("b", "form", over),)),
        lambda over: Entry("", vectors={"v": np.zeros(16_000 + over, np.float32)}),
        lambda over: Entry("a" * (16_000_000 + over)),
    ],
)
def test_an_entry_may_reach_a_limit_but_not_pass_it(entry):
    check(entry(0))
    with pytest.raises(InputError):
        check(entry(1))
