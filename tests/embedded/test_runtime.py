import shutil

import lexicon
from lexicon import embedded
from lexicon.api import admin
from lexicon.embedded import runtime


def test_programs_deleted_under_a_running_server_are_installed_again(server, tmp_path, monkeypatch):
    real = embedded.status()

    def copy(prefix, python, held):
        """In place of the download: the server itself, and links to all else."""
        (prefix / "bin").mkdir(parents=True)
        for entry in [*real.runtime.iterdir(), *(real.runtime / "bin").iterdir()]:
            target = prefix / entry.relative_to(real.runtime)
            if entry.name in ("postgres", "initdb"):
                shutil.copy(entry, target)
            elif entry.name not in ("bin", "installed"):
                target.symlink_to(entry)
        return real.postgresql

    monkeypatch.setattr(runtime, "_download", copy)
    monkeypatch.setenv("LEXICON_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LEXICON_RUNTIME", str(tmp_path / "runtime"))
    started = "select pg_postmaster_start_time()"
    try:
        with lexicon.connect() as db:
            db.sql("create table kept as select '[3,4]'::vector as v")
            before = db.sql(started)
        with monkeypatch.context() as patch:
            patch.setenv("LEXICON_RUNTIME", str(tmp_path / "another"))
            with lexicon.connect() as other:
                assert other.sql(started) == before
        shutil.rmtree(tmp_path / "runtime")
        assert "programs were deleted" in admin.status(None)["advice"][0]
        assert not (tmp_path / "runtime").exists()
        assert db.sql("select vector_norm(v) from kept") == [(5,)]
        assert db.sql(started) != before and admin.status(None)["advice"] == []
        db.close()
    finally:
        embedded.stop()
