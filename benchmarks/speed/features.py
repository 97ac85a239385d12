"""What the speed benchmark times, in order, and how each interface is asked for it.

As a program, it times one feature's Python call in a process of its own, and prints seconds and megabytes.
"""

import json
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from benchmarks.running import call_seconds, megabytes, seconds


@dataclass(frozen=True)
class Feature:
    """A call, which is repeated on `inputs` that it has not seen, or else a job, which runs once."""

    name: str
    command: str | None = None
    """`{}` is the input, and `batch.txt` and `batch.json` hold a batch."""
    python: Callable | None = None
    """Takes the dictionary and an input or, for a job, the database."""
    sql: str | None = None
    http: str | None = None
    body: Callable | None = None
    """Makes the JSON that is posted for an input."""
    mcp: Callable | None = None
    """Gives a tool's name and its arguments for an input."""
    peers: tuple[str, ...] = ()
    """Each is a program and a task, as in `PEERS` of peers.py."""
    inputs: str | None = None
    batch: int | None = None
    before: Callable | None = None
    """Takes the database, and undoes a job before it is run again."""
    needs: tuple[str, ...] = ("import WN-LMF",)
    """The jobs that are run for its sake, in their usual order, when only some features are timed."""

    def items(self):
        found = json.loads(Path("inputs.json").read_text(encoding="utf-8"))[self.inputs]
        size = self.batch
        return [found[at : at + size] for at in range(0, len(found) - size + 1, size)] if size else found


def _drop(space=None):
    return lambda db: db.drop("d", space=space)


def _edit(dictionary, gloss):
    dictionary.remove(dictionary.add("newcomer", gloss).id)


def _edit_and_search(dictionary, gloss):
    dictionary.add("newcomer", gloss)
    dictionary.search(gloss, quick=True)


def _edit_and_revert(dictionary, id):
    dictionary.edit(id, gloss="a wording that will not last")
    dictionary.revert(dictionary.log(n=1)[0])


_ENCODERS = ("onnxruntime encode",)
_INDEX, _VECTORS, _MODEL = ("first search",), ("import binary vectors",), ("fit learned",)
_SEARCH = Feature(
    "search, after embed",
    "search --quick -- {}",
    lambda d, text: d.search(text, quick=True),
    "select * from search('d', %s, quick => true)",
    "/api/search?quick=true&q={}",
    peers=("onnxruntime search",),
    inputs="descriptions",
    needs=("embed",),
)
_LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_EXCHANGED = {"xlsx": "xlsx", "tbx": "tbx", "tei": "tei", "wn-lmf": "xml"}

FEATURES = [
    Feature(
        "import WN-LMF",
        "import senses.xml --name d",
        lambda db: db.import_file("senses.xml", name="d"),
        peers=("wn import",),
        before=_drop(),
    ),
    Feature(
        "import --replace, no change",
        "import senses.xml --name d --replace",
        lambda db: db.import_file("senses.xml", name="d", replace=True),
    ),
    Feature(
        "lookup",
        "lookup -- {}",
        lambda d, word: d.lookup(word),
        "select * from lookup('d', %s)",
        "/api/lookup?word={}",
        mcp=lambda word: ("lookup", {"word": word}),
        peers=("wn lookup",),
        inputs="words",
    ),
    Feature(
        "lookup, 1,000 words",
        python=lambda d, words: d.lookup(words),
        sql="select found.* from unnest(%s::text[]) word, lookup('d', word) found",
        peers=("wn lookup",),
        inputs="words",
        batch=1_000,
    ),
    Feature("show", "show -- {}", lambda d, word: d.show(word), http="/api/article?word={}", inputs="words"),
    Feature("near spellings", "lookup -- {}", lambda d, word: d.suggest(word), inputs="misspellings"),
    Feature("gloss_words", sql="select * from gloss_words('d', %s)", inputs="glosses"),
    Feature("export", "export -o out.jsonl", lambda db: db["d"].export("out.jsonl")),
    *(
        feature
        for format, ending in _EXCHANGED.items()
        for feature in (
            Feature(f"export {format}", f"export --format {format} -o out.{ending}"),
            Feature(
                f"import {format} again",
                f"import out.{ending} --name d --replace",
                needs=(f"export {format}",),
            ),
        )
    ),
    Feature("first search", "search --quick dog", peers=_ENCODERS),
    replace(_SEARCH, name="search, before embed", needs=_INDEX),
    replace(
        _SEARCH,
        name="search, 100 descriptions",
        command="search --quick --batch batch.txt",
        batch=100,
        sql=None,
        http=None,
        needs=_INDEX,
    ),
    Feature(
        "words by pattern",
        python=lambda d, pattern: d.words(pattern),
        http="/words?max=10&sp={}",
        inputs="patterns",
        needs=_INDEX,
    ),
    Feature(
        "import text vectors",
        "import vectors.txt --name d --space text",
        lambda db: db.import_file("vectors.txt", name="d", space="text"),
        peers=("gensim text",),
        before=_drop("text"),
    ),
    Feature("drop a space", "drop d --space text --yes", needs=("import text vectors",)),
    Feature(
        "import binary vectors",
        "import vectors.bin --name d --space v",
        lambda db: db.import_file("vectors.bin", name="d", space="v"),
        peers=("gensim binary",),
        before=_drop("v"),
    ),
    Feature(
        "similar",
        "similar --space v -- {}",
        lambda d, word: d.similar(word, "v"),
        "select * from similar_words('d', %s, 'v')",
        "/api/similar?space=v&word={}",
        mcp=lambda word: ("similar", {"word": word, "space": "v"}),
        peers=("gensim neighbours",),
        inputs="words with vectors",
        needs=_VECTORS,
    ),
    Feature("fit learned", "fit --space v --force", lambda db: db["d"].fit("v", force=True), needs=_VECTORS),
    *(
        Feature(
            f"predict, {method}",
            python=lambda d, gloss, method=method: d.predict(gloss, "v", method=method),
            sql=f"select predict('d', %s::text, 'v', method => '{method}')",
            http="/api/predict?space=v",
            body=lambda gloss, method=method: {"gloss": gloss, "method": method},
            inputs="glosses",
            needs=_MODEL,
        )
        for method in ("maxids", "learned")
    ),
    Feature(
        "predict, 1,000 glosses",
        "predict batch.json --space v -o out.json",
        lambda d, glosses: d.predict(glosses, "v"),
        "select predict('d', %s::text[], 'v')",
        "/api/predict?space=v",
        lambda glosses: {"gloss": glosses, "method": "learned"},
        inputs="glosses",
        needs=_MODEL,
        batch=1_000,
    ),
    Feature(
        "explain",
        "explain --space v -- {}",
        lambda d, gloss: d.explain(gloss, "v"),
        "select * from explain('d', %s, 'v')",
        "/api/explain?space=v&gloss={}",
        inputs="glosses",
        needs=_MODEL,
    ),
    Feature(
        "evaluate, 1,000 glosses",
        "evaluate task.json",
        lambda db: db["d"].evaluate("task.json"),
        needs=_MODEL,
    ),
    Feature("score, 1,000 glosses", "score task.json task.json", needs=()),
    Feature(
        "similarity, 999 pairs",
        "similarity pairs.txt",
        lambda db: db["d"].similarity("pairs.txt"),
        needs=_VECTORS,
    ),
    Feature("check", "check --kind near-duplicate --kind circle", lambda db: db["d"].check()),
    Feature("split", "split -o parts --replace", lambda db: db["d"].split("parts", replace=True)),
    Feature("db backup", "db backup saved"),
    Feature("drop", "drop d --yes", needs=("db restore",)),
    Feature("db restore", "db restore saved", needs=("db backup", "drop")),
    Feature(
        "embed",
        "embed --space e",
        lambda db: db["d"].embed(space="e"),
        peers=_ENCODERS,
        before=_drop("e"),
        needs=_INDEX,
    ),
    _SEARCH,
    Feature("first annotation", "annotate pairs.txt", needs=_INDEX),
    Feature(
        "annotate, 1,000 words",
        "annotate --json batch.txt",
        lambda d, texts: d.annotate(texts[0]),
        "select * from annotate('d', (%s::text[])[1])",
        "/api/annotate",
        lambda texts: {"text": texts[0]},
        lambda texts: ("annotate", {"text": texts[0]}),
        inputs="passages",
        batch=1,
        needs=("first annotation",),
    ),
    Feature("fit the language model", f"fit --search --language-model {_LANGUAGE_MODEL}", needs=_INDEX),
    Feature(
        "search with the language model",
        "search -- {}",
        lambda d, text: d.search(text),
        "select * from search('d', %s)",
        "/api/search?q={}",
        mcp=lambda text: ("search", {"text": text}),
        inputs="descriptions",
        needs=("fit the language model",),
    ),
    Feature("add, then search", python=_edit_and_search, inputs="glosses", needs=_INDEX),
    Feature("import --replace, 1% changed", "import edition.xml --name d --replace"),
    Feature(
        "edit",
        "edit --gloss reworded -- {}",
        lambda d, id: d.edit(id, gloss="a new wording"),
        "select edit_sense('d', %s, gloss => 'another wording')",
        inputs="ids",
    ),
    Feature("edit and revert", python=_edit_and_revert, inputs="ids"),
    Feature(
        "log of a sense",
        "log --id {}",
        lambda d, id: d.log(id),
        "select * from sense_history where dictionary = 'd' and id = %s",
        inputs="ids",
    ),
    Feature(
        "add and remove",
        python=_edit,
        sql="select remove_sense('d', add_sense('d', 'newcomer', %s))",
        inputs="glosses",
    ),
    Feature(
        "train graph", "train graph --space g", lambda db: db["d"].train("graph", "g"), before=_drop("g")
    ),
]


BY_NAME = {feature.name: feature for feature in FEATURES}


def with_needs(names):
    """Some features' names, and those of all the jobs that they need."""
    more = {need for name in names for need in BY_NAME[name].needs} - names
    return with_needs(names | more) if more else names


if __name__ == "__main__":
    import lexicon

    warnings.simplefilter("ignore", lexicon.UnknownGlossWarning)
    feature = BY_NAME[sys.argv[1]]
    with lexicon.connect() as db:
        if feature.inputs:
            times = call_seconds(partial(feature.python, db["d"]), feature.items())
        else:
            times = [seconds(feature.python, db)]
    print(json.dumps([times, megabytes()]))
