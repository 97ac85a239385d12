"""Reading what a check of a whole dictionary looks at."""

from collections import defaultdict

from lexicon.records import Entry, Headword, Relation
from lexicon.store.read.query import Snapshot


def read_senses(snapshot: Snapshot) -> list[Entry]:
    """Each sense with its stored id, its words and its relations, in the dictionary's order."""
    run, number = snapshot.executor.run, snapshot.header.number
    relations = defaultdict(list)
    for id, kind, target in run("reviewed_relations", number):
        relations[id].append(Relation(kind, target))
    return [
        Entry(gloss, tuple(map(Headword, words)), id, pos, relations=tuple(relations.get(id, ())))
        for id, pos, gloss, words in run("reviewed_senses", number)
    ]
