"""Every query in docs/sql.md runs, and finds what was planted for it."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
SENSES = [
    ("bank", "the side of a river", [1, 0.1, 0]),
    ("bank", "a side of the rivers", [1, 0.2, 0]),
    ("bank", "a place for money", [0, 0.1, 2]),
    ("river", "a stream", [3, 0, 0]),
    ("stream", "a small river", [2, 0.1, 0]),
    ("money", "money in coins", [0, 0, 1]),
    ("cat", "a small pet that purrs", [0, 1, 0]),
    ("Cat", "A small pet that purrs.", [0, 1, 0.1]),
    ("fish", "from a river", [-1, 0, 0]),
]
# How the first row of each section's last query starts.
FIRST = {
    "SQL": (),
    "Procedures": (),
    "Gloss words with no entry": ("small", 3),
    "The defining vocabulary": ("river", 4),
    "Circular definitions": ("river", "stream"),
    "Glosses that use their own headword": ("money", "money in coins"),
    "Near-duplicate senses": ("bank", "the side of a river", "a side of the rivers"),
    "Glosses that several senses share": ("A small pet that purrs.", "Cat, cat"),
    "The least typical glosses": ("fish", 2.0),
    "The same, in one batch": ("fish", 2.0),
    "What a draft gloss would be taken for": ("money", "money in coins", 0.0),
    "The ambiguous words of a gloss": ("bank", 3, "the side of a river"),
    "The words with the most senses": ("bank", 3),
    "Headwords that differ only in case or marks": ("cat", "Cat, cat"),
    "Senses without an example": ("bank", "a place for money"),
}


def test_each_query_of_the_page(dictionary, connection):
    records = [
        {"id": n, "word": word, "gloss": gloss, "sgns": v} for n, (word, gloss, v) in enumerate(SENSES)
    ]
    dictionary(records, name="en").fit(encoder="none", search=True)
    connection.execute(
        "insert into lexicon.example select sense, 0, 'a Cat' from headword where word = 'Cat'"
    )
    found = {}
    for section in re.split(r"^#+ ", PAGE, flags=re.MULTILINE):
        title = section.partition("\n")[0]
        for block in re.findall(r"```sql\n(.*?)```", section, flags=re.DOTALL):
            for query in block.split(";\n")[:-1]:
                found[title] = connection.execute(query).fetchall()[0][: len(FIRST[title])]
    assert found == FIRST
