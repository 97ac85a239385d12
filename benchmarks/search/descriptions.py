"""The descriptions that search is measured on, and the share of them whose word is found."""

import csv
import gzip
import json
import random
import re
import tempfile
from pathlib import Path

import numpy as np

from lexicon.text.spelling import normalized, normalized_all

DEPTHS = 1, 10, 100
HELD_OUT = "held-out"
"""The set that no weight may be fitted on, and no design chosen by."""
ARABIC_SOURCE = "43"
"""The largest source of the Arabic Ontology."""
_SAMPLE = 250
_HERE = Path(__file__).parent


def _rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _queries(rows, text="description", word="word"):
    """Pairs of a description and the keys of its answers, of which it may have none."""
    return [(row[text], set(normalized_all(row[word].split("|"))) - {""}) for row in rows if row[text]]


def english(data):
    """The sets beside this file, which are model-written, and those that a local folder has."""
    names = "model-written.tsv", "thorat-2016.tsv", "hard.tsv", "wiktionary.tsv.gz"
    sets = {}
    for path in (
        *filter(None, (data.find(f"queries/{name}") for name in names)),
        *sorted(_HERE.glob("*.tsv")),
    ):
        rows = _rows(path)
        sample = random.Random(0).sample(rows, _SAMPLE) if path.suffix == ".gz" else rows
        sets[path.name.partition(".")[0]] = _queries(sample)
    return sets


def kinds_of_hard(data):
    return np.array([row["kind"] for row in _rows(data.path("queries/hard.tsv"))])


def glossaries(db, data):
    """Import each glossary that is not there yet, and give its questions, by its name."""
    sets = {}
    for name in ("cncf", "python-glossary"):
        if questions := data.find(f"queries/{name}.tsv"):
            sets[name] = data.path(f"real/tables/{name}.csv"), _queries(_rows(questions))
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(_HERE.glob("glossaries/*.tsv")):
            rows, source = _rows(path), Path(folder, f"{path.stem}.csv")
            with source.open("w", encoding="utf-8", newline="") as file:
                terms = [(row["term"], row["definition"]) for row in rows if row["term"]]
                csv.writer(file).writerows([("term", "definition"), *terms])
            sets[path.stem] = source, _queries(rows, "question", "term")
        for name in sets.keys() - set(db):
            db.import_file(sets[name][0], name=name)
    return {name: questions for name, (_, questions) in sets.items()}


def nonsense(queries, count=40):
    """Descriptions with no answer: some are random letters, and some random words of real descriptions."""
    words, pick = [word for text, _ in queries for word in re.findall(r"\w+", text.lower())], random.Random(0)
    letters, vocabulary = "".join(words), sorted(set(words))
    gibberish = [
        " ".join("".join(pick.choices(letters, k=pick.randint(3, 7))) for _ in range(pick.randint(1, 4)))
        for _ in range(count)
    ]
    salads = [" ".join(pick.choices(vocabulary, k=pick.randint(4, 6))) for _ in range(count)]
    return {"gibberish": [(text, set()) for text in gibberish], "salad": [(text, set()) for text in salads]}


def everyday_arabic(db, data):
    """Import all of the Arabic Ontology as `ontology`, and give everyday descriptions in two languages."""
    if "ontology" not in db:
        columns = {"word_column": "arabicSynset", "gloss_column": "gloss", "id_column": "conceptId"}
        db.import_file(data.path("formats/arabic-ontology.csv.gz"), name="ontology", separator="|", **columns)
    rows = _rows(data.path("queries/arabic.tsv"))
    return {"in Arabic": _queries(rows), "in English": _queries(rows, "english")}


def arabic_glossaries(db, data):
    """Import three small parts of the ontology, which each answer a third of the everyday descriptions."""
    sets, parts = everyday_arabic(db, data), {}
    senses = db.sql("select word, gloss from senses where dictionary = 'ontology' order by id, word")
    keys = normalized_all([word for word, _ in senses])
    for third in range(3):
        wanted = set().union(*(answers for _, answers in sets["in Arabic"][third::3]))
        if (name := f"ontology-{third}") not in db:
            glosses = {gloss: word for (word, gloss), key in zip(senses, keys, strict=True) if key in wanted}
            db.import_records([{"word": word, "gloss": gloss} for gloss, word in glosses.items()], name=name)
        queries = (query for its in sets.values() for at, query in enumerate(its) if (at - third) % 3 < 2)
        parts[name] = [(text, answers & wanted) for text, answers in queries]
    return parts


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
