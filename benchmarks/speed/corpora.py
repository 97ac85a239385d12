"""The three dictionaries that are timed, each a folder of files that Lexicon and its peers can all read.

The glossary is 200 of WordNet's senses. The million is WordNet and senses spliced from its own, under
invented headwords, so that its glosses, polysemy and vocabulary grow as a real dictionary's do.
"""

import json
import random
import re
from collections import defaultdict
from dataclasses import replace
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from lexicon import formats
from lexicon.records import Entry, Headword, Relation
from lexicon.text.pos import part_of_speech

SIZES = {"glossary": 200, "wordnet": None, "million": 1_000_000}
_MOST_VECTORS = 250_000
_TAGS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="x" label="x" language="en" email="x@example.org" license="WordNet 3.0" version="1">
"""


def write(folder, size, data):
    from gensim.models import KeyedVectors

    folder.mkdir()
    wordnet, vector_file = data.path("wordnet"), data.find("word2vec-44k.txt") or data.path("spacy-44k.txt")
    chance = random.Random(0)
    senses = [record for record in formats.read([wordnet], formats.ReadOptions()) if type(record) is Entry]
    known = KeyedVectors.load_word2vec_format(vector_file)
    unseen = [_spliced(chance, senses) for _ in range(6_000)]
    if (count := SIZES[size] or len(senses)) < len(senses):
        senses = chance.sample([sense for sense in senses if sense.headwords[0].word in known], count)
        used = {word for sense in senses for word in (sense.headwords[0].word, *sense.gloss.split())}
        known = known.vectors_for_all(sorted(used.intersection(known.key_to_index)))
    elif count > len(senses):
        invented = _invented(chance, senses, count)
        senses += _more_senses(chance, senses, invented, count - len(senses))
        invented = invented[: _MOST_VECTORS - len(known)]
        real, known = known, KeyedVectors(known.vector_size)
        vectors = np.vstack([real.vectors, _more_vectors(real.vectors, len(invented))])
        known.add_vectors([*real.index_to_key, *invented], vectors)
    _write_lmf(folder / "senses.xml", senses)
    known.save_word2vec_format(str(folder / "vectors.txt"))
    known.save_word2vec_format(str(folder / "vectors.bin"), binary=True)
    with (folder / "texts.txt").open("w", encoding="utf-8") as file:
        file.writelines(f"{', '.join(h.word for h in s.headwords)}: {s.gloss}\n" for s in senses)
    targets = known.vectors[np.random.default_rng(0).integers(len(known), size=1_000)]
    task = [{"id": n, "gloss": unseen[n], "v": vector.tolist()} for n, vector in enumerate(targets)]
    (folder / "task.json").write_text(json.dumps(task))
    words = [chance.choice(sense.headwords).word for sense in chance.choices(senses, k=20_000)]
    inputs = {
        "words": words,
        "words with vectors": [word for word in words if word in known],
        "misspellings": [word[:2] + "q" + word[2:] for word in words if len(word) > 4],
        "patterns": [word[:2] + "*" for word in words if word[:2].isalpha()],
        "glosses": unseen,
    }
    (folder / "inputs.json").write_text(json.dumps(inputs))


def next_edition(text):
    """Of a file that `write` made, with one gloss in a hundred reworded."""
    chance = random.Random(0)
    return re.sub("</Definition>", lambda end: ", as a rule" * (chance.random() < 0.01) + end[0], text)


def _spliced(chance, senses):
    """The start of one gloss and the end of another."""
    first, second = (chance.choice(senses).gloss.split() for _ in range(2))
    return " ".join(first[: (len(first) + 1) // 2] + second[len(second) // 2 :])


def _invented(chance, senses, count):
    real = {headword.word for sense in senses for headword in sense.headwords}
    parts = sorted(word for word in real if word.isalpha() and word.islower())
    pairs = ((chance.choice(parts), chance.choice(parts)) for _ in range(count))
    words = dict.fromkeys(one[: (len(one) + 1) // 2] + other[len(other) // 2 :] for one, other in pairs)
    return [word for word in words if word not in real]


def _more_senses(chance, senses, words, count):
    def word():
        return words[int(len(words) * chance.random() ** 1.5)]  # the early ones have more senses and uses

    more = []
    for number in range(count):
        model, gloss = chance.choice(senses), _spliced(chance, senses).split()
        gloss[chance.randrange(len(gloss))] = word()
        headwords = dict.fromkeys(" ".join([word(), *h.word.split()[1:]]) for h in model.headwords)
        relation = Relation("hypernym", chance.choice(more or senses).id)
        changed = {"headwords": tuple(map(Headword, headwords)), "relations": (relation,), "aliases": ()}
        more.append(replace(model, id=f"g{number}", gloss=" ".join(gloss), **changed))
    return more


def _more_vectors(vectors, count):
    """Each lies near one real vector, on the way to two others."""
    rows = np.random.default_rng(0).integers(len(vectors), size=(3, count))
    return 0.6 * vectors[rows[0]] + 0.4 * vectors[rows[1]] + 0.3 * vectors[rows[2]]


def _write_lmf(path, senses):
    entries, ids = defaultdict(list), {sense.id for sense in senses}
    for sense in senses:
        for headword in sense.headwords:
            entries[headword.word, _TAGS[part_of_speech(sense.pos)]].append((headword.order or 0, sense.id))
    with path.open("w", encoding="utf-8") as file:
        file.write(_HEAD)
        for number, ((word, tag), members) in enumerate(entries.items()):
            file.write(f'<LexicalEntry id="x-w{number}">\n')
            file.write(f'  <Lemma writtenForm={quoteattr(word)} partOfSpeech="{tag}"/>\n')
            for place, (_, id) in enumerate(sorted(members)):
                file.write(f'  <Sense id="x-w{number}-{place}" synset="x-{id}"/>\n')
            file.write("</LexicalEntry>\n")
        for sense in senses:
            file.write(
                f'<Synset id="x-{sense.id}" ili="" partOfSpeech="{_TAGS[part_of_speech(sense.pos)]}">\n'
            )
            file.write(f"  <Definition>{escape(sense.gloss)}</Definition>\n")
            for relation in sense.relations:
                if relation.target in ids:
                    file.write(
                        f'  <SynsetRelation relType="{relation.kind}" target="x-{relation.target}"/>\n'
                    )
            file.writelines(f"  <Example>{escape(example)}</Example>\n" for example in sense.examples)
            file.write("</Synset>\n")
        file.write("</Lexicon>\n</LexicalResource>\n")
