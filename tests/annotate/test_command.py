"""The terminal, the page and the JSON."""

import json
from html.parser import HTMLParser

NONE = "--encoder", "none"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_terminal_marks_terms_and_lists_senses(cli, glossary):
    shown = cli("annotate", "-", *NONE, stdin="Kubernetes\x1b[2J has an API, like Kubernetes.").stdout
    assert shown.startswith("⟦Kubernetes⟧[1][2J has an ⟦API⟧[2], like ⟦Kubernetes⟧[1].\n")
    assert shown.count("A system that schedules containers") == 1


def test_the_page_keeps_text_as_text(cli, glossary, tmp_path):
    gloss = '"><img src=x onerror=alert(1)> & more'
    glossary.add("xyzzy", gloss)
    (tmp_path / "in.txt").write_text(text := "<script>alert(1)</script> xyzzy &amp; Kubernetes")
    cli("annotate", "in.txt", "-o", "out.html", *NONE)
    page = Page((tmp_path / "out.html").read_text())
    assert text in page.text and gloss in page.text
    assert not {"script", "img", "link"} & {tag for tag, _ in page.tags}
    links = [its for tag, its in page.tags if tag == "a"]
    assert links[0]["data-sense"] == f"xyzzy: {gloss}"
    assert {link["href"][1:] for link in links} == {its["id"] for tag, its in page.tags if tag == "dt"}
    assert "overwritten" in cli("annotate", "out.html", "-o", "out.html", ok=False).stderr


def test_a_folder_gives_one_array(cli, glossary, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "a.md").write_bytes("é\r\n`API` Kubernetes".encode())
    (folder / "b.html").write_text('<a title="API">API</a>')
    (folder / "node_modules").mkdir()
    (folder / "node_modules" / "d.md").write_text("API")
    (folder / "c.png").write_bytes(b"\x89PNG\xff")
    found = json.loads(cli("annotate", "docs", "--json", *NONE).stdout)
    assert [(m["file"], m["start"], m["end"]) for m in found] == [
        ("docs/a.md", 9, 19),
        ("docs/b.html", 15, 18),
    ]
    [alone] = json.loads(cli("annotate", "docs/b.html", "--json", *NONE).stdout)
    assert list(alone) == ["start", "end", "text", "id", "word", "pos", "gloss", "score", "alternatives"]
    assert "not UTF-8" in cli("annotate", "docs/c.png", ok=False).stderr
