"""The plain-SQL functions agree with Python, in databases of very different locales."""

import json
import random
import unicodedata
from dataclasses import astuple

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from psycopg.conninfo import make_conninfo

import lexicon
from lexicon.store.read.query import LEAST_PACKED
from lexicon.text.languages import language
from lexicon.text.marks import disagreement, letters
from lexicon.text.spelling import normalized
from lexicon.text.tokens import tokenize

LOCALES = {
    "c": "locale_provider libc locale 'C'",
    "turkish": "locale_provider icu icu_locale 'tr-TR-u-ka-shifted'",
}
HEADWORDS = {
    "ar": "كِتَاب كُتَّاب كَتَبَ كُتُب كتاب كـتاب مَدْرَسَة مدرسه سَمَاء مَعْنًى عَلِيّ أَمَل آمَال إِمَام "
    "وَلَد لَد بَيْت يَد لَعِبَ "
    "اللُّغَة شَيْء شُؤُون رَغِبَ_فِي "
    "اَلْعَرَب بَيْت_المَال كُرَة_قَدَم يَد_عَامِلَة أَهْلًا،_وَسَهْلًا فِي_البَيْت مِنْ_قَبْلُ صلى_الله_عليه_وسلم",
    "en": "cat Cat CAT Ｃat mouse run running Polish polish résumé resume ice ice_cream ice-cream "
    "cream_cheese ice_cream_cone give_up out_of so,_there "
    "o'clock İstanbul ılık straße 1/2 & % C++ c# .NET IT e-mail U.K. bond_(finance) mole¹ dog's_life",
    "fr": "eau œuf oeuf côte côté cote été l'an aujourd'hui pomme pomme_de_terre terre eau_de_vie d'abord",
    "xx": "ΟΔΟΣ οδός 𐐀𐐁 한국 किताब שָׁלוֹם ג׳ירפה a_b a_b_c c_d كتاب 北京 北京大学 大学 น้ำ น้ำแข็ง",
    "fa": "کتاب آب_میوه دانش\u200cآموز",
    "de": "Käse Bär Baer Haus rote_Bete kalter_Kaffee ab_und_zu aufstehen",
    "tr": "kil kıl İstanbul ev gelmek",
    "vi": "khóa khoa thuỷ đại_học",
    "sw": "soma kitabu mtu piga_simu",
}
JOINTS = ["", " ", " ", " ", " ", ", ", "-", " ُ ", "’", "\u200b", "\n", " (", "\u00a0"]


def _is_in_unicode_14(character):
    return unicodedata.category(character) not in ("Cn", "Cs") and character != "\0"


CHARACTERS = [c for c in map(chr, range(0x110000)) if _is_in_unicode_14(c)]
CHANGING = [c for c in CHARACTERS if c < "\U00020000" and unicodedata.category(c) not in ("Lo", "Co", "So")]
TEXTS = st.text(
    st.sampled_from(CHANGING) | st.sampled_from(" '’aIı\u0301\u064eأﷺ") | st.sampled_from(CHARACTERS)
)


@pytest.fixture(scope="module", params=LOCALES)
def filled(request, server, tmp_path_factory):
    """A client and a connection, on a database with a dictionary for each language."""
    name = f"locale_{request.param}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"create database {name} template template0 {LOCALES[request.param]}")
        url = make_conninfo(server, dbname=name)
        with lexicon.connect(url) as db, psycopg.connect(url, autocommit=True) as connection:
            for code, words in HEADWORDS.items():
                records = [
                    {"word": word.replace("_", " "), "gloss": gloss, "pos": pos, "v": [place % 7, 0.0]}
                    for place, word in enumerate(words.split())
                    for gloss, pos in [(f"sense {place}", "noun"), (f"synonym{place % 5}", "verb")][
                        place % 2 :
                    ]
                ]
                path = tmp_path_factory.mktemp(name) / "senses.json"
                path.write_text(json.dumps(records))
                db.import_file(path, name=code, lang=code)
            yield db, connection
        admin.execute(f"drop database {name} with (force)")


def forms(db, code, count, seed):
    """Headwords, aliases and stop words, some with affixes, in capitals, or with letters missing."""
    rules, chance = language(code), random.Random(seed)
    stored = db.sql("select word from wordforms where dictionary = %s order by 1", [code]) * 3
    stored += db.sql("select alias from aliases where dictionary = %s order by 1", [code])[::3]
    stems = (
        [word for (word,) in stored]
        + sorted(rules.stop_words)[::4]
        + ["ﷺ", "والكتاب", "½", "synonym1", "zzz"]
    )
    for _ in range(count):
        word = chance.choice(stems)
        word = chance.choice([word, word, normalized(word), word.upper(), word[:-1], word[1:]])
        if chance.random() < 0.4:
            word = chance.choice(rules.prefixes).text + word
        if chance.random() < 0.4:
            suffix = chance.choice(rules.suffixes)
            word = word.removesuffix(suffix.replaces) + suffix.text.replace("*", "s")
        yield word


def test_every_character_has_the_same_key_and_the_same_tokens(filled):
    _, connection = filled
    ordinary = [c for c in CHARACTERS if unicodedata.category(c) != "Co"] + ["\ue000"]
    texts = ["x".join(ordinary[start : start + 200]) for start in range(0, len(ordinary), 200)]
    found = connection.execute(
        "select lexicon.normalized(t, 'en'), regexp_replace(t, lexicon._token(), '', 'g')"
        " from unnest(%s::text[]) t",
        [texts],
    )
    for text, (key, gaps) in zip(texts, found, strict=True):
        assert key == normalized(text)
        assert len(text) - len(gaps) == sum(map(len, tokenize(text)))


@settings(max_examples=100)
@given(texts=st.tuples(TEXTS, TEXTS, TEXTS, TEXTS))
def test_any_text_has_the_same_key_and_disagreement(filled, texts):
    marked = ", ".join(["lexicon._marked_letters(%s)"] * 4)
    query = f"select lexicon.normalized(%s, 'ar'), lexicon._disagreement({marked})"
    assert filled[1].execute(query, [texts[0], *texts]).fetchone() == (
        normalized(texts[0]),
        disagreement(*map(letters, texts)),
    )


@pytest.mark.parametrize("code", HEADWORDS)
def test_lookup_gives_the_clients_senses_in_its_order(filled, code):
    db, connection = filled
    found, vias = db[code], set()
    for word in {"", " ", "'", "synonym1", *forms(db, code, 400 if code == "ar" else 150, seed=1)}:
        rows = connection.execute("select * from lexicon.lookup(%s, %s)", [code, word]).fetchall()
        assert rows == [astuple(sense) for sense in found.lookup(word)], word
        vias.update(row[4] for row in rows)
    assert vias >= {"exact", "spelling", "synonym"} | ({"clitic"} if code in ("ar", "en", "fr") else set())


def gloss_words(found, gloss):
    with found._handle.snapshot() as snapshot:
        reading = snapshot.read([gloss])
        firsts = [next(iter(senses.values()), None) for senses in snapshot.candidates(reading, None)]
    return [
        (
            position,
            reading.tokens[place],
            *((first.word, first.via) if (first := firsts[place]) else (None, "stop" if is_stop else None)),
            is_stop,
        )
        for position, place in enumerate(reading.places[0].tolist(), 1)
        for is_stop in [bool(reading.is_stop[place])]
    ]


def listed(reading):
    return [
        (reading.tokens[place], reading.is_stop[place], *span, reading.found[place].tolist())
        for place, span in zip(reading.places.items.tolist(), reading.spans.tolist(), strict=True)
    ]


def glosses_in(db, code):
    chance, words = random.Random(2), list(forms(db, code, 600, seed=3))
    return [
        *("", "…", "(ice cream cheese, ice cream cone's; ice, cream, so, there) .NET IT runner U.K."),
        *("".join(word + chance.choice(JOINTS) for word in words[at : at + 6]) for at in range(0, 600, 6)),
    ]


@pytest.mark.parametrize("code", HEADWORDS)
def test_a_large_batch_is_read_as_its_glosses_are_one_by_one(filled, code):
    glosses = glosses_in(filled[0], code)
    with filled[0][code]._handle.snapshot() as snapshot:
        for space in (None, snapshot.header.space("v")):
            singly = [word for gloss in glosses for word in listed(snapshot.read([gloss], space))]
            assert listed(snapshot.read([*glosses, " " * LEAST_PACKED], space)) == singly
    assert sum(bool(word[-1]) for word in singly) > 50


@pytest.mark.parametrize("code", ["ar", "en", "fr", "xx", "de"])
def test_gloss_words_reads_a_gloss_as_the_client_does(filled, code):
    db, connection = filled
    found, phrases = db[code], 0
    for gloss in glosses_in(db, code):
        rows = connection.execute("select * from lexicon.gloss_words(%s, %s)", [code, gloss]).fetchall()
        assert rows == gloss_words(found, gloss), gloss
        phrases += sum(" " in row[1] for row in rows)
    assert phrases > 5


@settings(max_examples=50)
@given(text=TEXTS)
def test_any_text_is_read_and_looked_up_alike(filled, text):
    db, connection = filled
    assert connection.execute("select * from lexicon.gloss_words('ar', %s)", [text]).fetchall() == (
        gloss_words(db["ar"], text)
    )
    assert connection.execute("select * from lexicon.lookup('en', %s)", [text]).fetchall() == (
        [astuple(sense) for sense in db["en"].lookup(text)]
    )


def test_the_results_are_those_worked_by_hand(filled):
    db, _ = filled
    assert db.sql("select normalized('Côte-d’Azur!', 'fr'), normalized(null, 'fr')") == [
        ("cote d'azur", None)
    ]
    assert db.sql("select word, via from lookup('ar', 'وبالكِتَاب')")[0] == ("كِتَاب", "clitic")
    assert db.sql("select * from gloss_words('en', 'The mice gave up, qqq')") == [
        (1, "The", None, "stop", True),
        (2, "mice", "mouse", "inflection", False),
        (3, "gave up", "give up", "inflection", False),
        (4, "qqq", None, None, False),
    ]
    assert db.sql("select * from lookup('en', null)") == db.sql("select * from gloss_words(null, 'a')") == []
    with pytest.raises(lexicon.DatabaseError, match="no dictionary 'nl'"):
        db.sql("select * from lookup('nl', 'a')")


def test_nearest_ranks_senses_and_words_by_cosine_distance(db, dictionary, pets, tmp_path):
    dictionary([*pets, {"word": "void", "gloss": "nothing", "v": [0, 0, 0]}])
    assert db.sql("select * from nearest('d', 'v', '[2,0,0]', 2)") == [
        ("en.3", "river", "noun", "a large stream of water", 0),
        ("en.1", "bank", "noun", "the side of a river", pytest.approx(1 - 1.01**-0.5, abs=1e-6)),
    ]
    assert len(db.sql("select * from nearest('d', 'v', '[2,0,0]')")) == len(pets)
    (tmp_path / "words.vec").write_text("2 2\nup 0 1\ndown 0 -1\n")
    db.import_file(tmp_path / "words.vec", name="d", space="w")
    assert db.sql("select id, word, distance from nearest('d', 'w', '[0,-3]', 5)") == [
        (None, "down", 0),
        (None, "up", 2),
    ]
    for arguments, message in [
        ("'x', '[1,0,0]'", "no space 'x'"),
        ("'v', '[1,0]'", "has 3 dimensions"),
        ("'v', '[0,0,0]'", "all zeros"),
        ("'v', '[1,0,0]', -1", "number of rows"),
    ]:
        with pytest.raises(lexicon.DatabaseError, match=message):
            db.sql(f"select * from nearest('d', {arguments})")


def test_an_edit_of_the_view_names_the_procedures(dictionary, connection):
    dictionary(["cat"])
    for edit in ("update senses set gloss = ''", "delete from senses", "insert into senses values ('d')"):
        with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="add_sense"):
            connection.execute(edit)
