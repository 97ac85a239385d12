import re
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon import InputError
from lexicon.search.filters import Filter
from lexicon.search.patterns.syntax import escaped

WORDS = [
    *"tract trait about abort happy spoon spray speed banana absolute scrabble water".split(),
    *["bales out", "ice cream", "x-ray", "C", "C++", "C#", "cd", ".NET", "1,000", "كِتَاب", "كتب", "дом"],
]
CASES = {
    "tra#t": ["tract"],
    "abo@t": ["about"],
    "TRA.T": ["tract", "trait"],
    "tra_t": ["tract", "trait"],
    "ice?cream": [],
    "ice-cr*": ["ice cream"],
    "ice-cream": ["ice cream"],
    "?????, *y*": ["happy", "spray"],
    "//soulbeat": ["absolute", "bales out"],
    "//blabrcs//e": ["scrabble"],
    "//we???": ["water"],
    "//pp*": ["happy"],
    "sp???-ei": ["spoon", "spray"],
    "sp*,-ei": ["spoon", "spray"],
    "*+ban": ["banana"],
    "*+tracio-i": ["C", "tract"],
    "c+*": ["C++"],
    "c++": ["C++"],
    "c#": ["cd"],
    r"c\#": ["C#"],
    r"\.net": [".NET"],
    r"1\,*": ["1,000"],
    r"?\-ray": ["x-ray"],
    "##@#،ك؟؟؟": ["كِتَاب"],
    "#@#": ["дом"],
}


def test_each_operator_holds_in_a_list_a_search_and_a_space(dictionary):
    found = dictionary(WORDS)
    for pattern, expected in CASES.items():
        for matches in (
            found.search("sense", 50, pattern=pattern, encoder="none"),
            found.search("sense", 50, pattern=pattern, space="v"),
            found.words(pattern, 50),
        ):
            assert sorted(match.word for match in matches) == expected, pattern
    with pytest.raises(InputError, match="ends in a backslash"):
        found.words("c\\")


EXPRESSIONS = {"*": ".*", "?": "[^ ]", "#": "[by]", "@": "[ay]"}
spellings = st.lists(st.text("aby1 ", min_size=1, max_size=6).map(lambda text: " ".join(text.split())))


def expression(steps):
    return "".join(EXPRESSIONS.get(step, step) for step in steps)


@given(spellings, st.text("ab*?#@", min_size=1, max_size=5))
def test_wildcards_match_as_a_regular_expression_does(words, pattern):
    assert Filter.of(None, pattern).fits(words) == [bool(re.fullmatch(expression(pattern), w)) for w in words]


@given(spellings, st.text("ab?#@", min_size=1, max_size=4))
def test_an_anagram_is_any_order_of_its_steps(words, steps):
    orders = "|".join(map(expression, permutations(steps)))
    expected = [bool(re.fullmatch(orders, word.replace(" ", ""))) for word in words]
    assert Filter.of(None, f"//{steps}").fits(words) == expected


@given(st.text("aé*?#@.,/+-_\\ ", max_size=8))
def test_an_escaped_word_fits_itself(text):
    assert Filter.of(None, escaped(f"a{text}")).fits([f"a{text}", "b"]) == [True, False]
