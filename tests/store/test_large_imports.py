import gc
import sys
from itertools import product

import psutil
import pytest

import lexicon
from lexicon.cores import usable_cores

WORDS = [
    f"{a}{b}{c}{d}" for a, b, c, d in product("bdfglmnprt", "aeiou", "bdfglmnprt", ["", *"aeiosxy", " up"])
]
FORMS = """
    select s.id, key, step, form, via, opening, kinds, cost
    from lexicon.wordform w join lexicon.sense s on s.number = w.sense
    where w.dictionary = (select number from lexicon.dictionary where name = %s)
    order by 1, 2, 3, 4, 5
"""


@pytest.fixture(params=["table", "wordnet"])
def source(request, tmp_path):
    senses = [(number, word, "nv"[number % 2]) for number, word in enumerate(WORDS)]
    if request.param == "table":
        path, lines = tmp_path / "words.csv", ["word,pos,gloss"]
        lines += [f"{word},{pos},the thing of number {number}" for number, word, pos in senses]
    else:
        path, lines = tmp_path / "words.xml", ['<LexicalResource><Lexicon id="x" language="en">']
        lines += [
            f'<LexicalEntry id="w{number}"><Lemma writtenForm="{word}" partOfSpeech="{pos}"/>'
            f'<Sense id="s{number}" synset="y{number}"/></LexicalEntry>'
            for number, word, pos in senses
        ]
        lines += [f'<Synset id="y{n}"><Definition>a small thing</Definition></Synset>' for n, _, _ in senses]
        lines.append("</Lexicon></LexicalResource>")
    path.write_text("\n".join(lines))
    return path


@pytest.mark.skipif(usable_cores() == 1, reason="one core gets no second process")
def test_a_second_process_changes_nothing_that_is_stored_even_if_it_fails(db, source, tmp_path, monkeypatch):
    answers, failed = tmp_path / "answers", tmp_path / "failed"
    scripts = {
        "python-working": f'"{sys.executable}" "$@" | tee "{answers}"',
        "python-failing": f'touch "{failed}"; echo nonsense',
        "another-program": f'touch "{tmp_path}/started"',
    }
    for name, script in scripts.items():
        (program := tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o700)
        monkeypatch.setattr(sys, "executable", str(program))
        db.import_file(source, name=name, lang="en")
    assert b"mopas" in answers.read_bytes()
    assert failed.exists()
    assert not (tmp_path / "started").exists()
    working, failing, alone = (list(db.sql(FORMS, [name])) for name in scripts)
    assert working == failing == alone
    assert [sense.word for sense in db["python-working"].lookup("tops")] == ["tops", "top"]


def test_a_refused_import_leaves_no_process_and_the_interpreter_as_it_was(db):
    def state():
        return gc.get_threshold(), sys.getswitchinterval(), psutil.Process().children()

    before = state()
    records = [{"word": word, "gloss": "a thing"} for word in [*WORDS, "x" * 2_000]]
    with pytest.raises(lexicon.InputError, match="over the limit"):
        db.import_records(records, "d", lang="en")
    assert state() == before
