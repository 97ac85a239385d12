import shutil

import pytest

from lexicon.errors import InputError
from lexicon.formats import read
from lexicon.records import Alias, Entry, Headword, Metadata, Relation

FILES = {
    "data.noun": """  1 Free to use,
  2 with credit.
00000100 05 n 02 mouse 0 field_mouse 0 001 @ 00000200 n 0000 | a small rodent; "mice; men"; "a mouse"- Anon
00000200 05 n 01 rodent 0 001 ~ 00000100 n 0000 | a gnawer (in Latin, "rodere")
00000300 06 n 01 mouse 1 000 | a pointing device
""",
    "data.adj": """00000100 00 a 01 many(a) 0 001 & 00000200 s 0000 | a large number
00000200 00 s 01 galore(ip) 0 001 & 00000100 a 0000 | in plenty: "food galore"
""",
    "index.noun": "mouse n 2 1 @ 2 1 00000300 00000100\n",
    "noun.exc": "mice mouse\n",
    "adv.exc": "",
    "cntlist.rev": "galore%5:00:00:many(a):00 1 4\nmouse%1:05:00:: 2 14\n",
    "README": "Some words, in no format.\n",
}
OMW = """# Test WordNet\tarb\thttp://example.org\tCC BY
00000100-n\tarb:lemma\tفَأْر
00000100-n\tarb:lemma:root\tفءر
00000100-n\tarb:lemma:brokenplural\tفئران
00000200-s\tarb:lemma\tوفير
00000100-n\tarb:def\t0\tحيوان
00000900-n\tarb:lemma\tغائب
"""


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "dict").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def omw(tmp_path):
    (path := tmp_path / "wn-data-arb.tab").write_text(OMW)
    return path


def senses(*sources):
    return {record.id: record for record in read(sources) if isinstance(record, Entry)}


def test_a_synset_has_clean_words_examples_counts_and_relations(folder):
    found = senses(folder)
    assert found["00000100-n"] == Entry(
        "a small rodent",
        (Headword("mouse", 14, 2), Headword("field mouse", 0)),
        "00000100-n",
        "noun",
        aliases=(Alias("mice", "inflection"),),
        examples=("mice; men", "a mouse"),
        relations=(Relation("hypernym", "00000200-n"),),
        extra={"lexfile": "05", "credits": ["Anon"]},
    )
    assert found["00000200-n"].gloss == 'a gnawer (in Latin, "rodere")'
    galore = found["00000200-a"]
    assert (galore.headwords, galore.gloss, galore.pos) == (
        (Headword("galore", 4),),
        "in plenty",
        "adjective",
    )
    assert galore.extra["positions"] == ["galore(ip)"]
    assert found["00000100-a"].relations == (Relation("similar", "00000200-a"),)
    assert Metadata(license="Free to use, with credit.") in list(read([folder]))


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_and_a_list_of_files_equal_the_folder(folder, tmp_path, kind):
    archive = shutil.make_archive(tmp_path / "wn", kind, tmp_path, "dict")
    assert senses(archive) == senses(folder) == senses(*folder.glob("[dinc]*.*"))


def test_two_databases_or_a_cut_file_are_refused(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "other")
    with pytest.raises(InputError, match="more than one WordNet database"):
        senses(tmp_path)
    with pytest.raises(InputError, match="two of the files have this name"):
        senses(folder, shutil.copytree(folder, tmp_path / "other/dict"))
    (folder / "data.noun").write_text(FILES["data.noun"][:-30])
    with pytest.raises(InputError, match=r"data\.noun, line 5: .* cut short"):
        senses(folder)


def test_debians_offsets_become_princetons(folder):
    first = "00000100 31 v 01 a 0 002 ~ 00613036 v 0000 ~ 02422967 v 0000 | x".ljust(613035)
    (folder / "data.verb").write_text(f"{first}\n00613036 31 v 02 forget 2 leave 2 000 | y\n")
    found = senses(folder)
    assert found["00613018-v"].gloss == "y"
    assert [relation.target for relation in found["00000100-v"].relations] == ["00613018-v", "02422967-v"]


def test_omw_lemmas_are_headwords_and_their_forms_aliases(db, folder, omw):
    with pytest.raises(InputError, match="`append`"):
        db.import_file(omw)
    db.import_file(folder, name="wn")
    found = db.import_file(omw, name="wn", append=True)
    assert (found.summary.changed, found.summary.senses, found.summary.language) == (2, 5, "en")
    assert found.summary.skipped["word for a sense that the dictionary lacks"] == 1
    for typed, via in [("فَأْر", "exact"), ("وبالفأر", "clitic"), ("فئران", "inflection"), ("فءر", "root")]:
        assert [(s.id, s.word, s.via) for s in found.lookup(typed)] == [("00000100-n", "فَأْر", via)]
    assert [sense.id for sense in found.lookup("وفير")] == ["00000200-a"]
    assert db.import_file(omw, name="wn", append=True).summary.changed == 0


def test_omw_lemmas_outlast_a_replace_of_their_wordnet(db, folder, omw):
    db.import_file(folder, omw, name="wn")
    (folder / "data.noun").write_text(FILES["data.noun"].replace("small rodent", "tiny rodent"))
    found = db.import_file(folder, name="wn", replace=True)
    assert (found.summary.changed, found.summary.unchanged) == (1, 4)
    assert [sense.gloss for word in ("فئران", "وفير") for sense in found.lookup(word)] == [
        "a tiny rodent",
        "in plenty",
    ]
    assert "CC BY" in found.info.license

    omw.write_text("00000100-n\tarb:lemma\tجرذ\n")
    found = db.import_file(omw, name="wn", replace=True)
    assert [len(found.lookup(word)) for word in ("جرذ", "فئران", "وفير", "mice")] == [1, 0, 0, 2]


def test_omw_lemmas_for_another_version_are_refused(db, folder, omw):
    omw.write_text(OMW.replace("00000100-n", "00000101-n"))
    with pytest.raises(InputError, match="only 1 of those 3"):
        db.import_file(folder, omw, name="wn")
