import hashlib
import io
import tarfile

import pytest

from lexicon.api import demo as wordnet
from lexicon.errors import NotFoundError


def test_the_demo_uses_what_is_there_and_says_what_to_try(dictionary, entries, cli):
    found = dictionary(entries, name="wordnet")
    printed = cli("demo").stdout
    assert "wren" in printed and "the side of a river" in printed and "lexicon embed" in printed
    assert list(found.info.spaces) == ["graph"]


def test_only_the_data_of_an_archive_with_the_right_checksum_is_taken(tmp_path, monkeypatch):
    (page := tmp_path / "wn.tar.gz").touch()
    with tarfile.open(page, "w:gz") as archive:
        for name in "wn-0.0.23/setup.py", "wn-0.0.23/wn/data/wordnet-3.0/data.noun":
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
    monkeypatch.setattr(wordnet, "_archive_url", page.as_uri)
    with pytest.raises(NotFoundError, match="wrong checksum"):
        wordnet.download(tmp_path / "copy")
    monkeypatch.setattr(wordnet, "_SHA256", hashlib.sha256(page.read_bytes()).hexdigest())
    wordnet.download(tmp_path / "copy")
    assert [path.name for path in (tmp_path / "copy").iterdir()] == ["data.noun"]
