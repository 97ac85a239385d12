import re

from lexicon.store.connection.executor import SQL, queries


def test_no_query_is_hidden_by_another_of_its_name():
    text = "".join(path.read_text(encoding="utf-8") for path in SQL.glob("queries/*.sql"))
    assert sorted(re.findall(r"^-- name: (\w+)", text, re.MULTILINE)) == sorted(queries())
