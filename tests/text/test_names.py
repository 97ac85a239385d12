"""Headwords as glossaries and word lists print them, and the names by which people ask for them."""

import pytest

GLOSSARY = {
    "Research & Development": ["research and development"],
    "Profit and Loss": ["profit & loss"],
    "Accounts Payable (AP, A/P)": ["AP", "A/P"],
    "Return on Investment - ROI": ["ROI", "return on investment"],
    "TCO: total cost of ownership": ["TCO", "total cost of ownership"],
    "Frequently Asked Questions (FAQs)": ["FAQ", "FAQs"],
    "Kubernetes (K8s)": ["k8s"],
    "Bull market (also bull run)": ["bull runs"],
    "Pod™": ["pod", "pods"],
    "Bank, Central": ["central bank", "central banks"],
    "adviser, advisor": ["adviser", "advisors"],
    "color/colour": ["color", "colours"],
    "Non-performing loan": ["nonperforming loans"],
    "Moore's law": ["Moores law"],
    "data base": ["databases"],
    "I/O": ["IO"],
    "401(k)": ["401k"],
    "seal 2": ["seal", "seals"],
    "lead1": ["lead"],
    "to forsake": ["forsake", "forsook"],
    "attorney general": ["attorneys general"],
    "deprovision": ["deprovisioned", "deprovisioning"],
}
CASES = {
    "en": GLOSSARY,
    "de": {"der Hund": ["Hund", "Hunde"], "sich freuen": ["freut"]},
    "fr": {"se laver": ["laver", "lavons"]},
    "tr": {"gitmek": ["gitti"], "İstanbul": ["İstanbul'da"]},
    "he": {"בית": ["ובבית", "כשהבית"]},
    "hi": {"ज़रूर": ["जरूर"]},
    "ar": {"المعلومات": ["معلومة"], "اِمْرَأَة": ["للنساء"], "أخ": ["إخوتهم"]},
}


@pytest.mark.parametrize("lang", CASES)
def test_a_headword_is_found_by_each_of_its_names_in_python_and_in_sql(dictionary, db, lang):
    found = dictionary(list(CASES[lang]), lang)
    expected = {typed: [headword] for headword, names in CASES[lang].items() for typed in names}
    assert {typed: [sense.word for sense in found.lookup(typed)] for typed in expected} == expected
    query = "select word from lookup('d', %s)"
    assert {typed: [word for (word,) in db.sql(query, [typed])] for typed in expected} == expected


def test_a_part_of_a_headword_is_not_its_name(dictionary):
    en = dictionary(["Basel 2", "Basel", "Tax - income", "lift (UK)", "Input/Output", "to date", "date"])
    found = en.lookup(["2", "tax", "UK", "input", "Basel", "dates"])
    assert [[sense.word for sense in senses] for senses in found] == [[], [], [], [], ["Basel"], ["date"]]


def test_a_verb_that_is_cited_with_to_stands_beside_its_noun(dictionary):
    en = dictionary(
        [{"word": w, "pos": pos, "gloss": "a pace"} for w, pos in [("run", "n"), ("to run", "v")]]
    )
    assert [[sense.word for sense in senses] for senses in en.lookup(["run", "ran"])] == [
        ["run", "to run"],
        ["to run"],
    ]
