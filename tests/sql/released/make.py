"""Makes a release's backup, and notes what that release answered. CONTRIBUTING.md says how to run it."""

import json
import subprocess
import sys
from pathlib import Path

import lexicon

HERE = Path(__file__).parent
VIEWS = {name: name for name in "dictionaries spaces senses examples relations links vectors".split()}
VIEWS["aliases"] = (
    "aliases where alias in ('puss', 'meese')"  # the rest are derived, by rules that may change
)


def views(db):
    """Each public view's rows, as objects."""
    return {
        name: [row for (row,) in db.sql(f"select to_jsonb({name}) from {rows} order by 1")]
        for name, rows in VIEWS.items()
    }


if __name__ == "__main__":
    with lexicon.connect() as db:
        en = db.import_file(HERE / "en.json", name="en")
        ar = db.import_file(HERE / "ar.json", name="ar")
        db.import_file(HERE / "ar.json", name="ar", link="en")
        db.import_file(HERE / "words.txt", name="en", space="words")
        en.remove(en.add("gone", "leaves a gap in the numbers"))
        en.add("kitten", "a young cat", pos="noun", id="added", vectors={"v": [0.0, 2.0, 0.25]})
        en.train("graph", dimensions=4)
        en.fit("v")
        en.fit(search=True, encoder="none")
        ar.fit("v")
        rows = ",\n".join(
            f'"{name}": [\n' + ",\n".join(json.dumps(row, ensure_ascii=False) for row in found) + "\n]"
            for name, found in views(db).items()
        )
    (HERE / f"{sys.argv[1]}.json").write_text(f"{{\n{rows}\n}}\n", encoding="utf-8")
    for arguments in (["backup", HERE / f"{sys.argv[1]}.backup.gz"], ["stop"]):
        subprocess.run([sys.executable, "-P", "-m", "lexicon", "db", *arguments], check=True)
