import struct

import numpy as np
import pytest

from lexicon.errors import InputError
from lexicon.formats import read
from lexicon.records import Skipped, WordVectors

ROWS = {"Apple": [0.5, -1.0], "apple": [2.0, 0.25], "قط": [1.5, 3.0]}
TEXT = "".join(f"{word} {x} {y}\n" for word, (x, y) in ROWS.items())


def binary(rows, end=b""):
    return b"%d 2\n" % len(rows) + b"".join(key + b" " + struct.pack("<2f", *row) + end for key, row in rows)


def rows_of(path):
    blocks = [record for record in read([path]) if isinstance(record, WordVectors)]
    return {word: row.tolist() for b in blocks for word, row in zip(b.words, b.vectors, strict=True)}


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "3 2\n" + TEXT,
        "3 2\n" + TEXT.replace("\n", " \n"),
        "\ufeff3 2\r\n" + TEXT.replace("\n", "\r\n") + "\r\n",
        TEXT.replace(" ", "\t").rstrip(),
        binary([(word.encode(), row) for word, row in ROWS.items()]),
        binary([(word.encode(), row) for word, row in ROWS.items()], b"\n"),
    ],
)
def test_every_layout_gives_the_same_vectors(saved, content):
    assert rows_of(saved(content)) == ROWS


def test_the_last_fields_are_the_vector(saved):
    keys = [". . .", "at name@domain.com", "\xa0", "route 66", "1990", "#", "nan"]
    assert rows_of(saved("".join(f"{key} 0.5 1.5\n" for key in keys))) == {key: [0.5, 1.5] for key in keys}


def test_a_binary_key_cut_inside_a_character_is_skipped(saved):
    path = saved(binary([("قط".encode()[:3], [1, 2]), (b"cat", [3, 4])]), "v.bin")
    assert rows_of(path) == {"cat": [3, 4]}
    assert sum(isinstance(record, Skipped) for record in read([path])) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT + "dog 0.5\n", "line 4: the vector has 1 numbers"),
        (TEXT + "dog 0.5 0.5 0.5\n", "line 4: the vector has 3 numbers"),
        (TEXT + "dog 0.5 x\n", "line 4: 'x' is not a number"),
        (TEXT + "dog 0.5 nan\n", "vector 4: the vector 'dog' has NaN"),
        (TEXT.replace("\n", "\r"), "carriage return"),
        ("9 2\n" + TEXT, "promises 9 vectors"),
        ("3 99999\n" + TEXT, "99,999 dimensions"),
        ("café 0.5 0.5\n".encode("latin-1"), "`encoding`"),
        (binary([(b"cat", [1, 2]), (b"dog", [1, 2])])[:-1], "vector 2: the file is cut short"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(saved(content))


def test_vectors_become_a_space_that_is_replaced_only_when_asked(db, dictionary, saved, task_file):
    dictionary(["apple"])
    path = saved(TEXT + "apple 9.0 9.0\n")
    with pytest.raises(InputError, match="`space="):
        db.import_file(path)
    summary = db.import_file(path, name="d", space="w").summary
    assert (summary.added, summary.skipped, summary.spaces["w"]) == (3, {"repeat of a word": 1}, 2)
    stored = "select word, embedding::real[] from vectors where space = 'w'"
    assert dict(db.sql(stored)) == ROWS
    for source, options, cause in [
        (path, {}, "`replace`"),
        (task_file([{"gloss": "x"}]), {"replace": True}, "not word vectors"),
        (saved("a 0.5 0.5 0.5\n", "b.txt"), {"append": True}, "3 dimensions"),
    ]:
        with pytest.raises(InputError, match=cause):
            db.import_file(source, space="w", **options)
    db.import_file(saved("apple 7.0 7.0\npear 1.0 1.0\n"), space="w", append=True)
    assert dict(db.sql(stored)) == ROWS | {"pear": [1, 1]}
    db.import_file(saved("fig 1.0 2.0 3.0\n"), space="w", replace=True)
    assert dict(db.sql(stored)) == {"fig": [1, 2, 3]}


def test_an_exported_space_loads_in_gensim(db, dictionary, tmp_path):
    from gensim.models import KeyedVectors

    rows = [("bank", [1.0, 0.0]), ("bank", [0.0, 3.0]), ("ice cream", [0.1, 1e-9]), ("nil", [0.0, 0.0])]
    found = dictionary([{"word": word, "gloss": "x", "v": vector} for word, vector in rows])
    path = tmp_path / "out"
    assert found.export(path, format="word2vec") == 2
    loaded = KeyedVectors.load_word2vec_format(path)
    assert loaded.index_to_key == ["bank", "ice_cream"]
    np.testing.assert_array_equal(loaded.vectors, np.float32([[2**0.5, 2**0.5], [0.1, 1e-9]]))
    db.import_file(path, space="again").export(tmp_path / "again.vec", "again")
    assert (tmp_path / "again.vec").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(("name", "format"), [("v.bin", None), ("v.bin", "word2vec"), ("v.BIN.gz", None)])
def test_a_space_exported_as_bin_is_binary(dictionary, tmp_path, name, format):
    from gensim.models import KeyedVectors

    found = dictionary([{"word": word, "gloss": "x", "v": vector} for word, vector in ROWS.items()])
    found.export(path := tmp_path / name, format=format)
    loaded = KeyedVectors.load_word2vec_format(str(path), binary=True)
    assert {word: loaded[word].tolist() for word in loaded.index_to_key} == ROWS == rows_of(path)
