import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.text.detection import detect_language
from lexicon.text.marks import letters
from lexicon.text.spelling import normalized, normalized_all, separates
from lexicon.text.tokens import between_gaps, tokenize


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("كِتَابٌ", "كتاب"),
        ("كتـــاب", "كتاب"),
        ("ا\u0654مل", "امل"),
        ("ﻛﺘﺎﺏ", "كتاب"),
        ("ٱسم", "اسم"),
        ("هٰذا", "هذا"),
        ("کرسی", "كرسي"),
        ("\u200fعلى\u200e", "علي"),
        ("CAFE\u0301", "cafe"),
        ("Straße", "strasse"),
        ("l’Œuvre", "l'oeuvre"),
        ("  'Mother-in-law'. ", "mother in law"),
        ("किताब", "किताब"),
        ("?!", ""),
        ("تَاهَ1 عن", "تاه عن"),
        ("بازل٢", "بازل"),
        ("ب1 كوفيد19 MP3", "ب1 كوفيد19 mp3"),
    ],
)
def test_a_key_drops_what_people_type_differently(text, key):
    assert normalized(text) == key


@given(st.text())
def test_a_key_is_its_own_key(text):
    assert normalized(normalized(text)) == normalized(text)


@given(st.text(), st.sampled_from(["NFC", "NFD", "NFKC"]))
def test_unicode_forms_share_a_key_and_a_spelling(text, form):
    other = unicodedata.normalize(form, text)
    assert normalized(other) == normalized(text)
    assert letters(other) == letters(text)


@given(st.lists(st.text()))
def test_keys_in_bulk_equal_keys_one_by_one(texts):
    assert normalized_all(texts) == [normalized(text) for text in texts]


def test_tokens_break_exactly_where_keys_do():
    assigned = [
        c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c) not in ("Cn", "Cs", "Co")
    ]
    assert tokenize(" ".join(assigned)) == [c for c in assigned if not separates(c)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("كَتَبَ الدَّرْسَ، وفهمه", ["كَتَبَ", "الدَّرْسَ", "وفهمه"]),
        ("हिन्दी किताब", ["हिन्दी", "किताब"]),
        (": a dog’s 'bone'", ["a", "dog’s", "bone"]),
    ],
)
def test_marks_never_split_a_word(text, tokens):
    assert tokenize(text) == tokens


@pytest.mark.parametrize(
    ("gloss", "code"),
    [
        ("a small animal that is kept as a pet", "en"),
        ("small furry animal", "en"),
        ("حيوان أليف يموء", "ar"),
        ("Petit animal que l'on garde dans la maison", "fr"),
        ("Animal pequeño que vive en la casa con las personas", "es"),
        ("een klein dier dat in huis wordt gehouden", None),
        ("گربه یک جانور کوچک است", None),
        ("", None),
    ],
)
def test_a_language_is_named_only_where_it_is_clear(gloss, code):
    assert detect_language([gloss]) == code


@given(st.text(st.sampled_from("ab AB.'’+#(\n-]^\\") | st.characters(max_codepoint=0x6FF)))
def test_either_engine_cuts_a_text_alike(text):
    assert between_gaps(text, set(text)) == between_gaps(text)
    assert between_gaps(text)[1::2] == tokenize(text)
