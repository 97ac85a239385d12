"""How often annotation is right: WordNet's senses, the Arabic Ontology's, and a glossary's terms.

Each figure comes from weights that were fitted without its set. Those fitted on all sets are printed too.
"""

import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.annotation import texts, weights
from benchmarks.running import parser, report, scratch_database

_ENCODERS = {None: "", "none": "_WITHOUT_ENCODER"}
_TERMS_PULL = 0.1


def english(wordnet, sets, space=None):
    def right(name, **options):
        return [
            sum(
                texts.right(t, wordnet.annotate(t.text, t.spans if is_given else None, **options))
                for t in sets[name]
            )
            for is_given in (True, False)
        ]

    counts = {"first sense": [right(name, method="first") for name in sets]}
    counts["maxids, the encoder's vectors"] = [right(name, method="maxids") for name in sets]
    if space:
        counts[f"maxids, {space}"] = [right(name, method="maxids", space=space) for name in sets]
    for encoder, ending in _ENCODERS.items():
        cases = {name: list(weights.of_senses(wordnet, its, encoder)) for name, its in sets.items()}
        counts[label := f"context, encoder {encoder or 'default'}"] = []
        for name in sets:
            with weights.without(f"SENSES{ending}", cases, name):
                counts[label].append(right(name, encoder=encoder))
        with weights.without(f"SENSES{ending}", cases, None) as table:
            print(f"SENSES{ending} = {table}")
    sizes = [sum(len(text.answers) for text in its) for its in sets.values()]
    for column, title in enumerate(("Right senses, with lemma and part of speech given", "From plain text")):
        by_set = {label: [pair[column] for pair in pairs] for label, pairs in counts.items()}
        rows = [
            (label, *(100 * n / size for n, size in zip([*its, sum(its)], [*sizes, sum(sizes)], strict=True)))
            for label, its in by_set.items()
        ]
        report(title, ", ".join(["method", *sets, "all"]), rows)


def arabic(ontology, examples, count):
    """No weight is fitted on Arabic."""
    several = (
        text
        for text in examples
        if any(m.alternatives for m in ontology.annotate(text.text, text.spans, method="first"))
    )
    chosen = [text for text, _ in zip(several, range(count), strict=False)]
    rows = []
    for name, options in texts.WAYS.items():
        given = sum(texts.right(text, ontology.annotate(text.text, text.spans, **options)) for text in chosen)
        plain = sum(
            any(m.start <= start < m.end and m.id in ids for m in ontology.annotate(text.text, **options))
            for text in chosen
            for (start, _), ids in text.answers.items()
        )
        rows.append((name, 100 * given / len(chosen), 100 * plain / len(chosen)))
    report(f"Right senses in {len(chosen)} Arabic examples", "method, word given, plain text", rows)


def glossaries(db, sets):
    rows = []
    by_encoder = {
        encoder: {name: list(weights.of_terms(db[name], its, encoder)) for name, its in sets.items()}
        for encoder in _ENCODERS
    }
    for encoder, ending in _ENCODERS.items():
        for name, paragraphs in sets.items():
            counts = Counter()
            with (
                weights.without("TERMS", by_encoder[None], name, _TERMS_PULL),
                weights.without("TERMS_WITHOUT_ENCODER", by_encoder["none"], name, _TERMS_PULL),
            ):
                for text in paragraphs:
                    kept = {(m.start, m.end) for m in db[name].annotate(text.text, encoder=encoder)}
                    counts.update((is_term, span in kept) for span, is_term in text.answers.items())
                    counts["others"] += len(kept - text.answers.keys())
            shares = (
                f"{counts[its, True]} of {counts[its, True] + counts[its, False]}" for its in (True, False)
            )
            rows.append((encoder or "default", name, *shares, counts["others"]))
        with weights.without(f"TERMS{ending}", by_encoder[encoder], None, _TERMS_PULL) as table:
            print(f"TERMS{ending} = {table}")
    report("Mentions that are kept", "encoder, glossary, terms, everyday uses, others", rows)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--only", choices=["english", "arabic", "glossaries"])
    arguments.add_argument("--examples", type=int, default=1_000, help="how many of the Arabic ones")
    options = arguments.parse_args()
    with scratch_database() as db, tempfile.TemporaryDirectory() as folder:
        if options.only in (None, "glossaries"):
            glossaries(db, texts.glossaries(db, options.data))
        if options.only in (None, "english"):
            wordnet = db.import_file(options.data.path("wordnet"), name="wordnet")
            wordnet.embed()
            wordnet.train("graph")
            english(wordnet, texts.english(options.data), "graph")
        if options.only in (None, "arabic"):
            examples = texts.arabic(options.data, source := Path(folder, "ar.csv"))
            arabic(db.import_file(source, name="ar", separator="|"), examples, options.examples)


if __name__ == "__main__":
    main()
