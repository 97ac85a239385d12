"""What a release stored opens whole. `released/make.py` made the files, with the release itself."""

import json
import runpy
from pathlib import Path

import numpy as np
import psycopg
import pytest

import lexicon
from lexicon.api import admin as commands
from lexicon.store.admin.upgrade import revisions

RELEASED = Path(__file__).with_name("released")
views = runpy.run_path(str(RELEASED / "make.py"))["views"]


def canonical(rows, columns):
    return sorted(json.dumps([row[column] for column in columns], sort_keys=True) for row in rows)


@pytest.mark.parametrize("template", ["", "template ready"])
def test_a_backup_of_the_first_release_restores_whole(new_database, template, tmp_path):
    restored = commands.restore(url := new_database(template), RELEASED / "0.1.0.backup.gz")
    assert (restored.schema, restored.dictionaries, restored.left_out) == ("0003", ["ar", "en"], [])
    with psycopg.connect(url) as connection:
        assert connection.execute("table lexicon.alembic_version").fetchall() == [(revisions()[-1],)]
    with lexicon.connect(url) as db:
        now = views(db)
        for name, rows in json.loads((RELEASED / "0.1.0.json").read_text(encoding="utf-8")).items():
            assert canonical(now[name], rows[0]) == canonical(rows, rows[0]), name  # a view may gain columns
        assert db.sql("select count(distinct model) from model_array") == [(6,)]

        en = db["en"]
        en.export(tmp_path / "en.json")
        cat, *_, wordless, added = json.loads((tmp_path / "en.json").read_text(encoding="utf-8"))
        source = json.loads((RELEASED / "en.json").read_text(encoding="utf-8"))[0]
        for field in ("id", "gloss", "examples", "aliases", "relations", "domain", "checked", "v"):
            assert cat[field] == source[field]
        assert cat["headwords"][0] == source["headwords"][0]
        assert (wordless["id"], added["id"]) == (8, "added")

        assert [en.lookup(word)[0].id for word in ("Cats", "house cat", "puss", "meese")] == [
            *["cat"] * 3,
            "mouse",
        ]
        assert db["ar"].lookup("والقط")[0].id == "ar.1"
        np.testing.assert_allclose(en.predict("rivers", "v", method="maxids"), [1, 0, 0])
        assert en.predict("a young cat", "v").argmax() == 1
        assert en.search("it purrs", encoder="none")[0].word in ("cat", "house cat")
        assert en.similar("cat", "words")[0].word.lower() == "kitten"
        assert en.lookup(en.add("owl", "a bird that hoots").word)
