import base64
import gzip
import tarfile

import pytest

from lexicon.errors import InputError
from lexicon.records import Alias, Metadata

TOOLS = [("adze", "adze\n   shapes wood\n"), ("axe", "Axe\n   chops — wood\n")]


def number(value):
    return base64.b64encode(value.to_bytes(3)).decode().lstrip("A") or "A"


def files(articles=TOOLS, encoding="utf-8"):
    """An article's words in the index have `|` between them. None leaves it out of the index."""
    index, content = [], b""
    for words, article in articles:
        written = article if isinstance(article, bytes) else article.encode(encoding)
        span = f"{number(len(content))}\t{number(len(written))}"
        index += [] if words is None else [f"{word}\t{span}\n" for word in words.split("|")]
        content += written
    return {"t.index": "".join(sorted(index)).encode(encoding), "t.dict.dz": gzip.compress(content)}


@pytest.mark.parametrize("given", ["t.index", "t.dict.dz", "", "every file", "archive"])
def test_the_parts_are_found_and_all_is_accounted_for(found, folder, tmp_path, given):
    about = [
        ("00databaseshort", "English - French tools\n"),
        ("00-database-info", "By us.\n\nUnder the License\n  CC0.\n"),
    ]
    root = folder(parts := files([*about, *TOOLS, (None, "lost\n"), ("awl", "awl\n")]))
    with tarfile.open(tmp_path / "t.tar", "w") as archive:
        for name in parts:
            archive.add(root / name, name)
    paths = {"every file": sorted(root.iterdir()), "archive": [tmp_path / "t.tar"]}
    read = found(*paths.get(given, [root / given]))
    assert read.senses == [("adze", "shapes wood"), ("Axe", "chops — wood")]
    assert read.metadata == [Metadata("English", "Under the License CC0.")]
    assert read.skipped == {
        "line about the dictionary, such as its name": 2,
        "stretch of the .dict that no word points at": 1,
        "word without a definition": 1,
    }


LONG = "A tool with a heavy head of steel and a long handle, with which"


@pytest.mark.parametrize(
    ("indexed", "article", "sense", "pos", "extra"),
    [
        (
            "axe",
            f"axe\n /aks/, n.\n\n    [common]\n\n    1. {LONG}\n    to {{chop\n    }}.\n\n    2. A guitar.\n",
            ("axe", f"1. {LONG} to chop.\n2. A guitar."),
            "n.",
            {"pronunciation": "/aks/", "notes": "[common]"},
        ),
        (
            "c|c++|c, plus plus",
            "C, plus plus\nC++\n\n   <language> After {C}: if (a) {b = 1;}\n\n   (1994-11-07)\n",
            ("C, plus plus|C++", "<language> After C: if (a) {b = 1;}"),
            None,
            {"notes": "(1994-11-07)"},
        ),
        (
            "Ax|Axe",
            "Ax \\Ax\\ (aks), Axe \\Axe\\, v. t. [AS.\n   [ae]x.]\n   To chop.\n   [1913 Webster]\n",
            ("Ax|Axe", "To chop."),
            "v. t.",
            {"pronunciation": "\\Ax\\ (aks)\n\\Axe\\", "notes": "[AS. [ae]x.]\n[1913 Webster]"},
        ),
        (
            "absatz|abs",
            "Absatz /apzats/ (Abs. /aps/) <masc, n>\n [jur.] subsection\n Synonym: {Teil}\n\n see: {Satz}\n",
            ("Absatz|Abs.", "subsection"),
            "n",
            {
                "pronunciation": "/apzats/\n/aps/",
                "grammar": "<masc, n>",
                "notes": "[jur.]",
                "synonyms": "Teil",
                "see": "Satz",
            },
        ),
        ("موحد", "موحِّد\n1. Uniter\n2. Unitarian\n", ("موحِّد", "1. Uniter\n2. Unitarian"), None, {}),
        ("", "§ /p/\nsection\n", ("§", "section"), None, {"pronunciation": "/p/"}),
        ("hotel", "Hotel\nhotel\n", ("Hotel", "hotel"), None, {}),
        ("alone", "ALONE, adj.  In bad company.\n", ("ALONE", "In bad company."), "adj.", {}),
        ("host|hostess", "HOST, HOSTESS, n.  A payer.\n", ("HOST|HOSTESS", "A payer."), "n.", {}),
        ("ax|axe", "AX or AXE,n.  A tool.\n", ("AX|AXE", "A tool."), "n.", {}),
        ("gray fox|grey fox", "GRAY (or GREY) FOX, n.  Sly.\n", ("GRAY FOX|GREY FOX", "Sly."), "n.", {}),
        ("axe|adze", "axe, hatchet, adze\n", ("axe", "hatchet, adze"), None, {}),
        ("oats", "OATS, n.pl.  Fodder.\n", ("OATS", "Fodder."), "n.", {"grammar": "pl."}),
        ("red", "RED, adj. and n.  Shy.\n", ("RED", "Shy."), "adj.", {"grammar": "adj.\nn."}),
        ("hewn", "Hewn\n   p. p. of {Hew}.\n", ("Hewn", "p. p. of Hew."), None, {}),
        ("axial", "axial adj.\n   of an axis.\n", ("axial", "of an axis."), "adj.", {}),
        ("x", "X is a letter.\n", ("x", "X is a letter."), None, {}),
        ("ldl", "LDL\n\n   [A book, 1986]\n", ("LDL", "[A book, 1986]"), None, {}),
    ],
)
def test_an_article_is_parted_by_custom(found, folder, indexed, article, sense, pos, extra):
    read = found(folder(files([(indexed, article)])))
    assert (read.senses, read.entries[0].pos, read.entries[0].extra) == ([sense], pos, extra)


def test_other_indexed_words_are_aliases_and_phrases_are_examples(found, folder):
    article = 'Haus <n>\nhouse\n      "ein Haus"  - a house\n'
    [entry] = found(folder(files([("haus|häuser", article)]))).entries
    assert (entry.aliases, entry.examples) == ((Alias("häuser", "variant"),), ('"ein Haus" - a house',))


def test_a_stray_byte_is_counted_but_another_encoding_must_be_named(found, folder):
    many = [(f"w{n}", f"w{n}\n  a word\n") for n in range(1000)]
    read = found(folder(files([*many, ("front", b"front\n  fa\xe7ade\n")])))
    assert (read.senses[-1], read.skipped) == (
        ("front", "fa\ufffdade"),
        {"stray byte that is no character": 1},
    )
    root = folder(files([("axe", "axe\n  топор\n")], "koi8-r"))
    with pytest.raises(InputError, match=r"the word 'axe'.*not UTF-8"):
        found(root)
    assert found(folder(files([("ёж", "Ёж\n  зверь\n")], "koi8-r")), encoding="koi8-r").senses == [
        ("Ёж", "зверь")
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"t.dict.dz": None}, r"\.dict did not come with it"),
        ({"t.dict.dz": b"adze\n"}, r"the word 'adze': its \.dict ends early"),
        ({"t.index": b"adze\tA\tB\naxe 3 4\n"}, r"\.index, line 2: this is not a word, an offset and a size"),
    ],
)
def test_a_damaged_dictionary_is_refused_with_the_cause(found, folder, change, cause):
    root = folder({name: content for name, content in (files() | change).items() if content})
    with pytest.raises(InputError, match=cause):
        found(root / "t.index")


def test_a_dictionary_does_not_replace_another_whose_files_have_the_same_names(found, folder):
    root = folder({f"{n}/d/{name}": part for n in (0, 1) for name, part in files([TOOLS[n]]).items()})
    assert [word for word, _ in found(root / "0/d/t.index", root / "1/d/t.index").senses] == ["adze", "Axe"]
    with pytest.raises(InputError, match="two of the files have this name"):
        found(root / "0/d", root / "1/d")


def test_the_title_gives_the_language_of_a_dictionary_of_many_batches(db, folder, monkeypatch):
    monkeypatch.setattr("lexicon.store.write.importer.BATCH", 1)
    articles = [("axt", "Axt\nthe axe\n"), ("säge", "Säge\nthe saw\n"), ("00databaseshort", "German-English")]
    assert db.import_file(folder(files(articles)) / "t.index").lookup("Saege")[0].word == "Säge"


def test_an_imported_dictionary_has_the_usual_parts_of_speech(db, folder):
    articles = [("chop", "Chop \\Chop\\, v. t.\n   To cut.\n"), ("keen", "Keen \\Keen\\, a.\n   Sharp.\n")]
    tools = db.import_file(folder(files(articles)) / "t.dict.dz", lang="en")
    assert [tools.lookup(word)[0].pos for word in ("chop", "keen")] == ["verb", "adjective"]
    assert tools.name == "t"
