"""Search in small glossaries, beside a plain encoder, and whether a score tells when there is no answer."""

import numpy as np

from benchmarks.running import parser, report, scratch_database
from benchmarks.search import descriptions
from benchmarks.search.baselines import Baselines
from benchmarks.search.english import words_of
from lexicon import encoders
from lexicon.records import WEAK


def measure(db, name, questions, language_model):
    answered = [question for question in questions if question[1]]
    plain = Baselines(db, name, drops_own=False).encoder(encoders.DEFAULT)
    searches = plain, words_of(db[name]), words_of(db[name], language_model=language_model)
    is_strong = np.array(
        [found[0].score >= WEAK for found in db[name].search([text for text, _ in questions])]
    )
    has_answer = np.array([bool(answers) for _, answers in questions])
    sides = is_strong[has_answer].mean(), 1 - is_strong[~has_answer].mean()
    return name, *(descriptions.reach(search, answered) for search in searches), *map(float, sides)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--language-model", default=encoders.LANGUAGE_MODEL)
    options = arguments.parse_args()
    with scratch_database() as db:
        sets = descriptions.glossaries(db, options.data)
        rows = [measure(db, name, questions, options.language_model) for name, questions in sets.items()]
    columns = "glossary, the encoder, Lexicon, with a language model, answered and over 0.5, others under it"
    report("Top 1 / 10 / 100", columns, rows)


if __name__ == "__main__":
    main()
