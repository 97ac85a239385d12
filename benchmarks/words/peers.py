"""Run by another Python, which has the peer: reads a JSON list of words, and prints each one's lemmas."""

import json
import sys


def farahidi(words):
    from farahidi import analyze

    return [[analysis.lemma for analysis in analyze(word)] for word in words]


def qalsadi(words):
    from qalsadi.lemmatizer import Lemmatizer

    lemmatizer = Lemmatizer()
    return [[lemmatizer.lemmatize(word), *lemmatizer.lemmatize(word, all=True)] for word in words]


if __name__ == "__main__":
    print(json.dumps({"farahidi": farahidi, "qalsadi": qalsadi}[sys.argv[1]](json.load(sys.stdin))))
