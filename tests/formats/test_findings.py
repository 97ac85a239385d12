"""What fuzzing found, and the harness's own seeds."""

import io
import zipfile
from pathlib import Path

import pytest

from lexicon.errors import InputError
from lexicon.formats import read
from lexicon.records import Skipped

NO_DICTIONARIES = ("pairs.csv", "stardict.parts", "dictd.parts", "ods.xml")
SEEDS = [
    path
    for path in (Path(__file__).parents[2] / "fuzz/seeds").rglob("*.*")
    if path.name not in NO_DICTIONARIES
]


@pytest.mark.parametrize("seed", sorted(SEEDS), ids=lambda path: path.name)
def test_a_seed_is_a_good_file(seed):
    assert not all(isinstance(record, Skipped) for record in read([seed]))


def test_a_zip_member_may_have_no_name(tmp_path):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", "word,gloss\na,b\n")
    (path := tmp_path / "a.zip").write_bytes(file.getvalue().replace(b"a.csv", b"\0.csv"))
    with pytest.raises(InputError, match="no file in it is in a known format"):
        list(read([path]))


@pytest.mark.parametrize(
    "text", ["# A\tarb\turl\tCC\0\n00000100-n\tlemma\ta\n", "00000100-n\ta\0:lemma\ta\n"]
)
def test_a_nul_in_a_licence_or_a_language_is_refused(tmp_path, text):
    (path := tmp_path / "a.tab").write_text(text)
    with pytest.raises(InputError, match="contains a NUL"):
        list(read([path]))


@pytest.mark.parametrize(
    ("format", "old", "new"),
    [("tbx", "<tig>", '<descrip type="by_word">x</descrip><tig>'), ("tei", ":tei ", ":tbx ")],
)
def test_an_export_may_come_back_with_what_its_writer_never_writes(
    dictionary, db, tmp_path, format, old, new
):
    tools = dictionary(
        [{"word": "axe", "gloss": "chops", "aliases": [{"text": "axes", "via": "inflection"}]}]
    )
    tools.export(path := tmp_path / "a.xml", format=format)
    path.write_text(path.read_text().replace(old, new).replace("chops", "splits"))
    db.import_file(path, name=tools.name, replace=True)
    assert [sense.gloss for sense in tools.lookup("axes")] == ["splits"]
