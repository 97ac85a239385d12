import pickle

import pytest

import lexicon
from lexicon import errors


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Choose with --space: a, b.", "Choose with `space`: a, b."),
        ("Give --word-column, -d and -o.", "Give `word_column`, `dictionary` and `output`."),
        (
            "That space's words need --from, or it's --lambda",
            "That space's words need `from_`, or it's `lambda_`",
        ),
        (
            "Run `lexicon fit -d en --force`, or give --replace.",
            "Run `lexicon fit -d en --force`, or give `replace`.",
        ),
        ("""There is no 'a --b c' or "it's -d x" in a--b --c.csv -- or -1.""",) * 2,
    ],
)
def test_only_the_command_line_hears_of_flags(monkeypatch, written, shown):
    error = pickle.loads(pickle.dumps(lexicon.InputError(written)))
    assert str(error) == written
    monkeypatch.setattr(errors, "on_command_line", False)
    assert str(error) == shown
