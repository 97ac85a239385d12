import sys

import pytest
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from lexicon.text.lemmas import lemma_table
from lexicon.text.word_table import cached

ROWS = {"mouse": ["mice", "mouses"], "كتب": ["يكتب"], "mo": ["", "x"]}


def test_the_table_says_what_simplemma_does():
    theirs, ours = DefaultDictionaryFactory().get_dictionary("en"), lemma_table("en")
    assert all(ours.lemma(form) == theirs[form] for form in list(theirs)[::50])
    assert ours.forms("mouse") == [form for form in theirs if theirs[form] == "mouse" != form]
    assert "mice" in ours
    assert "micee" not in ours
    assert "mice" not in lemma_table("xx")


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache")
def test_a_cached_table_is_made_once_and_again_if_it_is_damaged_or_cannot_be_kept(tmp_path, monkeypatch):
    made = []

    def rows():
        made.append(1)
        return ROWS.items()

    def times_made():
        made.clear()
        table = cached("test", rows)
        assert {word: found for word in [*ROWS, "mous", "mice", ""] if (found := table.get(word))} == ROWS
        return len(made)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert (times_made(), times_made()) == (1, 0)
    [path] = (path for path in tmp_path.rglob("*") if path.is_file())
    whole = path.read_bytes()
    for damaged in b"", whole[:-9], whole.replace(b"mice", b"rats"):
        path.write_bytes(damaged)
        assert (times_made(), times_made()) == (1, 0)
    monkeypatch.setenv("XDG_CACHE_HOME", str(path))  # a file, in which no folder can be made
    assert (times_made(), times_made()) == (1, 1)
