import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[1].glob("examples/*.py")), ids=lambda p: p.name
)
def test_an_example_runs_and_leaves_nothing(path, url, db):
    printed = subprocess.check_output([sys.executable, path], env={**os.environ, "LEXICON_DATABASE_URL": url})
    assert printed
    assert db.list() == []
