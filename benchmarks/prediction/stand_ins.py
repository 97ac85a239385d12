"""Build English task files in KSAA-RD's layout from public data, as that task's own files are not public.

The records are the senses of WordNet 3.0 whose example uses one of their headwords. `sgns` is the word's
vector in spaCy's en_core_web_lg, and `electra` is DistilBERT's vector of the word in its example. Both are
projected on their first 256 principal axes. The dev file has all senses of a tenth of the headwords.
"""

import gzip
import hashlib
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.data import kept
from benchmarks.running import parser
from lexicon import formats
from lexicon.progress import track
from lexicon.records import Entry

_DIMENSIONS = 256
_ENCODER = "distilbert/distilbert-base-uncased"
_BATCH = 64


@dataclass(frozen=True)
class Use:
    """A sense's headword, and where it stands in one of the sense's examples."""

    sense: Entry
    word: str
    example: str
    start: int
    end: int


def task_file(data, name):
    """A task file, unpacked from a local `tasks/`, or else built. Only English can be built."""
    if packed := data.local("tasks"):
        origin = hashlib.sha256(bytes(packed)).hexdigest()[:8]
        return kept(f"tasks-{origin}", lambda folder: _unpack(packed, folder)) / name
    return kept("stand-ins", lambda folder: build(data, folder)) / name if name.startswith("en.") else None


def build(data, folder, most=None):
    from spacy.vocab import Vocab

    vocabulary = Vocab().from_disk(data.path("spacy-vocabulary"))
    senses = (record for record in formats.read([data.path("wordnet")]) if type(record) is Entry)
    uses = [use for sense in senses if (use := _first_use(sense, vocabulary))][:most]
    of_words = _projected(np.array([vocabulary.get_vector(use.word) for use in uses]))
    of_senses = _projected(_in_context(uses))
    records = [
        {
            "id": f"en.{number}",
            "word": use.word,
            "pos": use.sense.pos,
            "gloss": use.sense.gloss,
            "sgns": of_words[number],
            "electra": of_senses[number],
            "split": "train" if zlib.crc32(use.word.lower().encode()) % 10 else "dev",
        }
        for number, use in enumerate(uses)
    ]
    _write(folder, "en", records)


def _first_use(sense, vocabulary):
    for word in (headword.word for headword in sense.headwords):
        if word.isalpha() and vocabulary.has_vector(word):
            for example in sense.examples:
                if found := re.search(rf"\b{word}(s|es|d|ed|ing)?\b", example, re.IGNORECASE):
                    return Use(sense, word, example, *found.span())
    return None


def _in_context(uses):
    """For each use, the mean of the last layer's vectors of the word's tokens."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(_ENCODER), AutoModel.from_pretrained(_ENCODER)
    vectors = np.empty((len(uses), model.config.dim), np.float32)
    by_length = np.argsort([len(use.example) for use in uses], kind="stable")
    with torch.inference_mode(), track("Encoding examples", len(uses)) as advance:
        for rows in np.split(by_length, range(_BATCH, len(uses), _BATCH)):
            examples = [uses[row].example for row in rows]
            batch = tokenizer(examples, padding=True, return_offsets_mapping=True, return_tensors="pt")
            states = model(batch["input_ids"], batch["attention_mask"]).last_hidden_state
            for row, tokens, spans in zip(rows, states, batch["offset_mapping"], strict=True):
                is_of_word = (spans[:, 0] < uses[row].end) & (spans[:, 1] > uses[row].start)
                vectors[row] = tokens[is_of_word].mean(dim=0).numpy()
            advance(len(rows))
    return vectors


def _projected(vectors):
    """They are not centred, since a real space's vectors share a direction too."""
    _, axes = np.linalg.eigh(vectors.T.astype(float) @ vectors)
    return vectors @ axes[:, : -_DIMENSIONS - 1 : -1]


def _unpack(packed, folder):
    """A packed language is its records as JSON Lines, and their vectors in an archive of NumPy arrays."""

    def records(name):
        with gzip.open(packed / f"{name}.jsonl.gz") as lines:
            return list(map(json.loads, lines))

    senses = {}
    for language in "en", "ar":
        own, arrays = records(language), dict(np.load(packed / f"{language}.npz"))
        for number, record in enumerate(own):
            record.setdefault("pos", "N")
            record.update(sgns=arrays["sgns"][arrays["sgns_row"][number]], electra=arrays["electra"][number])
            senses[record["id"]] = record
        _write(folder, language, own)
    links = records("links")
    for link in links:
        arabic, english = senses[link["id"]], senses[link["enId"]]
        link.update({f"ar{field}": arabic[field] for field in ("word", "gloss", "pos")})
        link.update({field: english[field] for field in ("word", "gloss", "pos")})
        link.update(sgns=arabic["sgns"], electra=arabic["electra"])
    _write(folder, "ar.en", links)


def _write(folder, task, records):
    """Each record goes to the file that its `split` names."""
    parts = {"train": [], "dev": []}
    for record in records:
        parts[record.pop("split")].append(record)
    folder.mkdir(parents=True, exist_ok=True)
    for part, its_records in parts.items():
        text = json.dumps(its_records, default=lambda vector: vector.astype(float).round(6).tolist())
        (folder / f"{task}.{part}.json").write_text(text)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("folder", type=Path, help="where to write en.train.json and en.dev.json")
    arguments.add_argument("--senses", type=int, help="take only so many, for a quick trial")
    options = arguments.parse_args()
    build(options.data, options.folder, options.senses)


if __name__ == "__main__":
    main()
