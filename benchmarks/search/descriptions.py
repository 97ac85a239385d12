"""The descriptions that search is measured on, and the share of them whose word is found."""

import csv
import gzip
import json
import re
from pathlib import Path

import numpy as np

from lexicon.text.spelling import normalized, normalized_all

DEPTHS = 1, 10, 100
HELD_OUT = "held-out"
"""The set that no weight may be fitted on, and no design chosen by."""
ARABIC_SOURCE = "43"
"""The largest source of the Arabic Ontology."""


def english(data):
    """By set, pairs of a description and the keys of its answers.

    The sets beside this file are model-written. The two others are used if a local folder has them.
    """
    local = (data.find(f"queries/{name}.tsv") for name in ("model-written", "thorat-2016"))
    sets = {}
    for path in (*filter(None, local), *sorted(Path(__file__).parent.glob("*.tsv"))):
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
        sets[path.stem] = [(text, set(normalized_all(words.split("|")))) for words, text in rows]
    return sets


def arabic(data, dictionary_file):
    """Write one source's senses of the headwords that it shares, and give the others' glosses in halves."""
    with gzip.open(data.path("formats/arabic-ontology.csv.gz"), "rt", encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["gloss"] not in ("", "NULL")]
    for row in rows:
        row["words"] = [word for word in re.sub(r"\d", "", row["arabicSynset"]).split("|") if word.strip()]
    others = {normalized(w) for row in rows if row["dataSourceId"] != ARABIC_SOURCE for w in row["words"]}
    own = [
        r
        for r in rows
        if r["dataSourceId"] == ARABIC_SOURCE and others.intersection(normalized_all(r["words"]))
    ]
    with dictionary_file.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("word", "gloss"), *(("|".join(row["words"]), row["gloss"]) for row in own)]
        )
    headwords = {normalized(word) for row in own for word in row["words"]}
    glosses = {normalized(row["gloss"]) for row in own}
    queries = []
    for row in rows:
        answers, gloss = headwords.intersection(normalized_all(row["words"])), normalized(row["gloss"])
        # A gloss that spells its own word, as in an example, is no description of it.
        is_fair = gloss not in glosses and not any(answer in gloss for answer in answers)
        if row["dataSourceId"] != ARABIC_SOURCE and answers and is_fair:
            queries.append((row["gloss"], answers))
    sets = {"odd": queries[::2], "even": queries[1::2]}
    return sets, headwords


def english_for_arabic(data, headwords):
    """WordNet's glosses of the senses that Arabic WordNet gives one of some Arabic headwords."""
    records = [
        r for part in ("train", "dev") for r in json.loads(data.path(f"ar.en.{part}.json").read_bytes())
    ]
    return [(r["gloss"], {key}) for r in records if (key := normalized(r["arword"])) in headwords]


def shares(ranks):
    return " / ".join(f"{np.mean(np.array(ranks) < depth):.3f}".lstrip("0") for depth in DEPTHS)


def reach(search, queries):
    """`search` gives the words for each of some descriptions, best first."""
    ranks = []
    for words, (_, answers) in zip(search([text for text, _ in queries]), queries, strict=True):
        ranks.append(next((rank for rank, key in enumerate(normalized_all(words)) if key in answers), np.inf))
    return shares(ranks)
