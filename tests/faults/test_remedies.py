import pickle

import pytest

import lexicon


def test_each_interface_names_an_option_as_it_takes_it(db, cli, tmp_path):
    (tmp_path / "a --b.csv").write_text("x,y\n1,2\n")
    with pytest.raises(lexicon.InputError) as raised:
        db.import_file(tmp_path / "a --b.csv")
    in_python = str(pickle.loads(pickle.dumps(raised.value)))
    assert "`word_column`" in in_python and "--word-column" not in in_python
    in_a_shell = cli("import", "a --b.csv", ok=False).stderr
    assert "--word-column" in in_a_shell and "word_column" not in in_a_shell
    assert "a --b.csv" in in_python and "a --b.csv" in in_a_shell
