from collections import Counter
from dataclasses import dataclass

import pytest

from lexicon.formats import ReadOptions, read
from lexicon.records import Entry, Metadata, Skipped


@dataclass
class Found:
    entries: list
    skipped: Counter
    metadata: list

    @property
    def senses(self):
        return [("|".join(each.word for each in entry.headwords), entry.gloss) for entry in self.entries]


@pytest.fixture
def found():
    def of(*paths, **options):
        records = list(read(paths, ReadOptions(**options)))
        skipped = sum((Counter({r.reason: r.count}) for r in records if type(r) is Skipped), Counter())
        entries, metadata = ([r for r in records if type(r) is kind] for kind in (Entry, Metadata))
        return Found(entries, skipped, metadata)

    return of


@pytest.fixture
def folder(tmp_path):
    def save(files):
        for name, content in files.items():
            (path := tmp_path / "folder" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "folder"

    return save
