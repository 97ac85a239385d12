"""A small file system in memory stands for the disk. Mounting one needs root."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count

import openpyxl
import pytest

from lexicon import embedded

MB = 1 << 20
SEGMENT = 16 * MB


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=300m", "none", folder], capture_output=True
    ).returncode:
        pytest.skip("this user may not mount a file system")
    yield folder
    embedded.stop(folder / "home")
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full(disk, but=0):
    with (disk / "ballast").open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - but)
    yield
    (disk / "ballast").unlink()


def refused(ending, remedy="Free some space"):
    assert ending.status == 1 and remedy in ending.notes, ending


def test_a_cluster_on_a_full_disk_keeps_its_data(bench, disk, chance, rounds, monkeypatch):
    monkeypatch.setenv("LEXICON_HOME", str(disk / "home"))
    for room in (0, chance.randrange(30) * MB):
        with full(disk, room):
            refused(bench.run("list"), "space")
    bench.do("import old.jsonl --name d --lang en")

    for turn in rounds:
        before, line = bench.state(), f"import new.jsonl --name rows{turn} --lang en"
        with bench.connect() as connection:
            connection.execute("vacuum full lexicon.sense, lexicon.wordform")  # leaves no page to reuse
        with full(disk, chance.randrange(2) * 8192):
            refused(bench.run(line))
        assert bench.state() == before
        bench.do(line)

        before, line = bench.state(), f"import new.jsonl --name log{turn} --lang en"
        use_up_the_log(bench, disk / "home" / "cluster" / "data" / "pg_wal", chance.randrange(4_000, 20_000))
        with full(disk, 4 * MB):
            refused(bench.run(line))
            assert "PANIC:  could not write to file" in embedded.status().log.read_text()
            refused(bench.run(line))
        assert bench.state() == before
        bench.do(line)

    before = bench.state()
    embedded.stop()
    with full(disk):
        refused(bench.run("list"))
    assert bench.state() == before


def use_up_the_log(bench, folder, but):
    """Write to within so many bytes of the end of the last segment that the server has made."""
    position = "pg_current_wal_insert_lsn()"
    with bench.connect() as connection:
        while True:
            [(name, offset)] = connection.execute(
                f"select file_name, file_offset from pg_walfile_name_offset({position})"
            )
            is_last = name >= max(path.name for path in folder.glob("0*"))
            if is_last and SEGMENT - offset <= but:
                return
            size = int(0.9 * (SEGMENT - offset - but)) if is_last else SEGMENT - offset
            connection.execute("select pg_logical_emit_message(false, '', repeat('x', %s), true)", [size])


@pytest.mark.parametrize(
    "line",
    [
        "export -d d -o {}",
        "export -d d --format xlsx -o {}",
        "db backup {} --replace",
        "predict new.jsonl -d d -o {}",
    ],
)
def test_an_output_that_does_not_fit_leaves_the_earlier_one(bench, disk, line):
    (out := disk / "out.json").write_text("earlier")
    with full(disk):
        refused(bench.run(line.format(out)))
    assert [path.read_text() for path in disk.iterdir()] == ["earlier"]
    bench.do(line.format(out))
    assert out.stat().st_size > 1000


def test_a_full_temporary_folder_is_named(bench, disk, tmp_path, monkeypatch):
    before = bench.state()
    book = openpyxl.Workbook()
    for row in (["word", "gloss"], ["cat", "a pet"]):
        book.active.append(row)
    book.save(tmp_path / "kept.xlsx")
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    with full(disk):
        refused(bench.run(f"export -d d -o {tmp_path}/d.csv"), "TMPDIR")
        refused(bench.run(f"import {tmp_path}/kept.xlsx --name book --lang en"), "TMPDIR")
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["kept.xlsx"]
    assert bench.state() == before


@pytest.mark.parametrize("format", ["xlsx", "wn-lmf"])
def test_an_export_may_fill_the_temporary_folder_at_any_stage(bench, disk, tmp_path, monkeypatch, format):
    monkeypatch.setattr(tempfile, "tempdir", str(disk))
    for room in count(0, 12_288):
        with full(disk, room):
            ending = bench.run(f"export -d d --format {format} -o {tmp_path}/out")
        assert not list(disk.iterdir())
        if ending.status == 0:
            break
        refused(ending, "TMPDIR")
        assert not (tmp_path / "out").exists()
    assert room


def test_standard_output_on_a_full_disk_is_an_error(bench):
    for line in ("list", "sql 'table senses' --csv", "db backup -"):
        refused(bench.run(line, prepare=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1)))
