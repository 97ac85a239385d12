"""The local copies of an index's arrays can do no harm."""

import pytest

from lexicon.store import mapped


@pytest.fixture
def copies(home, monkeypatch):
    monkeypatch.setattr(mapped, "_LEAST_BYTES", 20_000)
    before = set(home.glob("arrays/*"))
    return lambda: sorted(set(home.glob("arrays/*")) - before)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path, other: path.unlink(),
        lambda path, other: path.write_bytes(b""),
        lambda path, other: path.write_bytes(path.read_bytes()[:5_000]),
        lambda path, other: path.write_bytes(other.read_bytes()),
    ],
    ids=["missing", "empty", "cut", "foreign"],
)
def test_a_spoiled_copy_changes_no_answer_even_for_a_process_that_has_it_open(
    english, dictionary, entries, fresh, copies, spoil
):
    expected = english.search("a young dog")
    [path] = copies()
    dictionary(entries[5:], name="other").search("a young dog")
    [other] = set(copies()) - {path}
    spoil(path, other)
    assert english.search("a young dog") == fresh(english, True).search("a young dog") == expected
    assert path.stat().st_size > 20_000


def test_copies_do_not_pile_up_and_go_with_their_dictionary(db, dictionary, entries, copies):
    for edition in range(4):
        reworded = [{**entry, "gloss": f"{entry['gloss']} {edition}"} for entry in entries]
        dictionary(reworded, replace=True).search("a young dog")
    assert len(copies()) == 2
    db.drop("d")
    assert copies() == []


def test_a_folder_that_cannot_be_written_is_done_without(english, fresh, copies, tmp_path, monkeypatch):
    expected = english.search("a young dog")
    (tmp_path / "file").touch()
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path / "file"))
    assert fresh(english).search("a young dog") == expected
