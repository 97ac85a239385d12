import base64
import bz2
import gzip
import io
import json
import lzma
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lexicon.errors import InputError
from lexicon.formats import ReadOptions, read
from lexicon.formats.files.prose import documents
from lexicon.records import Entry, Skipped

ENTRIES = [Entry(f"gloss {i * i}", id=i) for i in range(2000)]
TEXT = "".join(json.dumps({"id": entry.id, "gloss": entry.gloss}) + "\n" for entry in ENTRIES).encode()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


PACKED = {
    "gzip": gzip.compress(TEXT),
    "bz2": bz2.compress(TEXT),
    "xz": lzma.compress(TEXT),
    "zip": zipped({"a.json": TEXT}),
    "tar": tarred({"./a.json": TEXT}),
    "tar.gz": gzip.compress(tarred({"a.json": TEXT})),
    "nested": tarred({"a.zip": zipped({"a.json.gz": gzip.compress(TEXT)})}),
}


@pytest.mark.parametrize("kind", PACKED)
def test_an_archive_is_known_by_its_content(tmp_path, kind):
    (tmp_path / "download").write_bytes(PACKED[kind])
    assert list(read([tmp_path / "download"])) == ENTRIES


@pytest.mark.parametrize("kind", PACKED)
def test_an_archive_cut_short_is_refused(tmp_path, kind):
    (tmp_path / "a").write_bytes(PACKED[kind][: len(PACKED[kind].rstrip(b"\0")) // 2])
    with pytest.raises(InputError, match="cut short"):
        list(read([tmp_path / "a"]))


def test_a_gzip_file_that_lacks_only_its_checksum_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(PACKED["gzip"][:-8])
    with pytest.raises(InputError, match=r"a\.gz, record 2001: the file is cut short"):
        list(read([tmp_path / "a.gz"]))


def test_a_tar_file_cut_between_members_is_refused(tmp_path):
    (tmp_path / "a.tar").write_bytes(tarred({"a.json": b"[]", "b.json": TEXT})[:1024])
    with pytest.raises(InputError, match="cut short"):
        list(read([tmp_path / "a.tar"]))


def test_a_folder_is_read_in_order_and_other_files_are_counted(tmp_path):
    (tmp_path / "d" / "b").mkdir(parents=True)
    for name in ["b/c.jsonl", "a.json", ".hidden.json"]:
        (tmp_path / "d" / name).write_text('{"gloss": ""}')
    (tmp_path / "d" / "README.md").write_text("[![badge](x)](y)")
    (tmp_path / "d" / "empty.csv").touch()
    (tmp_path / "d" / "notes").write_text("hello")
    (tmp_path / "d" / "broken").symlink_to("gone")
    first, second, *skipped = read([tmp_path / "d"])
    assert (first.place, second.place) == ("d/a.json, record 1", "d/b/c.jsonl, record 1")
    assert {each.reason: each.count for each in skipped} == {
        "hidden file or folder": 1,
        "file about its folder, such as a README": 1,
        "empty file": 1,
        "file in no known format": 1,
        "link or special file": 1,
    }


@pytest.mark.parametrize("packed", [zipped, tarred])
def test_an_archives_hidden_files_are_counted(saved, packed):
    path = saved(packed({"a.json": TEXT, "__MACOSX/._a.json": b"\0\5", ".b.json": TEXT}))
    assert list(read([path])) == [*ENTRIES, Skipped("hidden file or folder", 2)]


def test_the_documents_of_an_archive_may_lie_beside_other_files(saved):
    path = saved(zipped({"a.docx": zipped({"[Content_Types].xml": "<Types/>"}), "b.md": "hi"}), "a.zip")
    assert list(documents([str(path)], None, None)) == [("a.zip/b.md", "hi", "markdown")]


def test_what_cannot_be_read_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    for path, options, message in [
        (tmp_path / "gone.json", ReadOptions(), "gone.json: there is no such file"),
        (tmp_path, ReadOptions(), "It holds .*notes.txt"),
        (tmp_path / "notes.txt", ReadOptions(), "not recognised. Give `format`"),
        (tmp_path / "notes.txt", ReadOptions(format="toml"), "no format 'toml'"),
        (tmp_path / "notes.txt", ReadOptions(encoding="klingon"), "no encoding 'klingon'"),
    ]:
        with pytest.raises(InputError, match=message):
            list(read([path], options))


@pytest.fixture(scope="module")
def site():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = {"/a.zip": PACKED["zip"], "/%D9%82%20a.jsonl": TEXT, "/cut.jsonl": TEXT}.get(self.path)
            if body is None:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(body) + ("cut" in self.path)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("name", ["a.zip", "ق a.jsonl"])
def test_a_url_is_read(site, name):
    assert list(read([f"{site}/{name}"])) == ENTRIES


@pytest.mark.parametrize(("name", "cause"), [("gone.json", "404"), ("cut.jsonl", "cut short")])
def test_a_failed_download_is_refused(site, name, cause):
    with pytest.raises(InputError, match=cause):
        list(read([f"{site}/{name}"]))


def test_a_password_in_a_url_goes_to_its_site_alone_and_is_never_shown(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    seen, login = {}, "Basic " + base64.b64encode(b"ann:s3c/ret").decode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen[self.path] = self.headers["Authorization"]
            moves = {"/old": "/new", "/new": f"http://127.0.0.1:{other.server_port}/a.jsonl"}
            self.send_response(200 if self.server is other else 302 if seen[self.path] == login else 401)
            self.send_header("Location", moves.get(self.path, ""))
            self.end_headers()
            self.wfile.write(b'{"gloss": "a"}')

    with HTTPServer(("127.0.0.1", 0), Handler) as own, HTTPServer(("127.0.0.1", 0), Handler) as other:
        for server in (own, other):
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://ann:{{}}@127.0.0.1:{own.server_port}/old"
        [entry] = read([url.format("s3c%2Fret")])
        assert (entry.place, seen) == ("old, record 1", {"/old": login, "/new": login, "/a.jsonl": None})
        for password, cause in [("s3cwrong", "401.*password"), ("s3c/ret", "%2F")]:
            with pytest.raises(InputError, match=cause) as refused:
                list(read([url.format(password)]))
            assert "s3c" not in str(refused.value)
        own.shutdown()
        other.shutdown()
