import gzip

import pytest

from lexicon import InputError
from lexicon.formats.word_pairs import read_pairs

LAYOUTS = {
    "tabs": "cat\tdog\t7.5\r\nsea\tship\t3\r\n",
    "spaces": "# a comment\ncat dog 7.5\n\nsea ship 3\n",
    "men": "cat-n dog-n 7.500000\nsea-n ship-v 3.000000\n",
    "simverb": "cat\tdog\tV\t7.5\tHYPER/HYPONYMS\nsea\tship\tV\t3\tNONE\n",
    "colons": "cat:dog:7.5:n:n\nsea:ship:3:n:n\n",
    "csv": '\ufeffWord 1,Word 2,Human (mean)\n"cat",dog,7.5\nsea,ship,3\n',
    "scws": "1\tcat\tn\tdog\tn\ta <b> cat </b>\ta <b> dog </b>\t7.5\t9\n2\tsea\tn\tship\tn\t<b>\t<b>\t3\t1\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_pairs(layout, tmp_path):
    (path := tmp_path / "pairs.txt.gz").write_bytes(gzip.compress(LAYOUTS[layout].encode()))
    [pairs] = read_pairs(path)
    assert (pairs.first, pairs.second, pairs.ratings) == (["cat", "sea"], ["dog", "ship"], [7.5, 3])


def test_simlex_also_gives_its_associated_pairs(tmp_path):
    lines = ["word1 word2 POS SimLex999 concQ SimAssoc333", "old new A 1.5 2 1", "sea ship N 3 1 0"]
    (path := tmp_path / "SimLex.txt").write_text("\n".join(lines).replace(" ", "\t"))
    assert [(pairs.name, pairs.ratings) for pairs in read_pairs(path)] == [
        ("SimLex.txt", [1.5, 3]),
        ("SimLex.txt (333)", [1.5]),
    ]


@pytest.mark.parametrize(
    ("text", "message"), [("", "no word pairs"), ("a b 1\nc d\n", "line 2"), ("a b 1\nc d nan", "line 2")]
)
def test_a_bad_file_is_refused_with_its_line(text, message, tmp_path):
    (path := tmp_path / "pairs.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        list(read_pairs(path))


def test_an_unknown_word_gets_the_mean_vector(dictionary, tmp_path):
    vectors = {"cat": [1.0, 0.0], "dog": [5.0, 0.5], "sea": [0.0, 2.0]}
    d = dictionary([{"word": word, "gloss": "a thing", "v": vector} for word, vector in vectors.items()])
    # The cosines are .995, 0, .876 and .483, so the ranks differ by 0, 0, 1 and 1.
    (path := tmp_path / "pairs.txt").write_text("Cats dog 9\ncat sea 1\ncat zzz 3\nsea zzz 5\n")
    [result] = d.similarity(path)
    assert (result.pairs, result.coverage) == (4, 0.5)
    assert result.rho == pytest.approx(1 - 6 * 2 / (4 * 15))
    assert result.covered_rho == pytest.approx(1)
    path.write_text("cat zzz 1\nsea zzz 2\n")
    [result] = d.similarity([path])
    assert (result.rho, result.covered_rho) == (None, None)
    path.write_text("cat zzz 1\ncat dog 2\n")
    assert d.similarity(path)[0].covered_rho is None


@pytest.mark.parametrize("method", ["evaluate", "similarity", "export"])
def test_records_in_place_of_a_file_are_refused(dictionary, method):
    records = [{"word": "cat", "gloss": "a pet", "v": [1.0, 0.5]}]
    with pytest.raises(InputError, match="name of a file, not a value of the type"):
        getattr(dictionary(records), method)(records)
