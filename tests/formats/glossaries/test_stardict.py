import gzip
import struct
import tarfile

import pytest

from lexicon.errors import InputError
from lexicon.records import Alias, Metadata

TOOLS = [("adze", b'[{"a": 1}] shapes wood'), ("axe", "chops — wood".encode())]


def files(articles=TOOLS, kinds="m", synonyms=(), offset=">II", said=""):
    idx = content = b""
    for word, article in articles:
        idx += word.encode() + b"\0" + struct.pack(offset, len(content), len(article))
        content += article
    ifo = f"StarDict's dict ifo file\nversion=3.0.0\nwordcount={len(articles)}\n{said}"
    ifo += f"sametypesequence={kinds}\n" * bool(kinds) + f"synwordcount={len(synonyms)}\n"
    syn = b"".join(word.encode() + b"\0" + struct.pack(">I", at) for word, at in synonyms)
    return {"t.1.ifo": ifo, "t.1.idx": idx, "t.1.dict": content} | ({"t.1.syn": syn} if syn else {})


@pytest.mark.parametrize("given", ["t.1.ifo", "t.1.dict.dz", "", "every file", "archive"])
def test_the_parts_are_found_however_the_dictionary_is_named(found, folder, tmp_path, given):
    said = "bookname=Tools English-French\ndescription=By us<br>License: CC0\n"
    parts = files(synonyms=[("ax", 1), ("lost", 2)], said=said)
    parts["t.1.dict.dz"], parts["t.1.idx.gz"] = (
        gzip.compress(parts.pop(f"t.1.{k}")) for k in ("dict", "idx")
    )
    root = folder(parts)
    with tarfile.open(tmp_path / "t.tar.bz2", "w:bz2") as archive:
        for name in parts:
            archive.add(root / name, f"t/{name}")
    paths = {"every file": sorted(root.iterdir()), "archive": [tmp_path / "t.tar.bz2"]}
    read = found(*paths.get(given, [root / given]))
    assert read.senses == [("adze", '[{"a": 1}] shapes wood'), ("axe", "chops — wood")]
    assert [entry.aliases for entry in read.entries] == [(), (Alias("ax", "variant"),)]
    assert read.metadata == [Metadata("English", "License: CC0")]
    assert list(read.skipped.values()) == [2, 1]


@pytest.mark.parametrize(
    ("kinds", "article", "extra"),
    [
        ("h", "<p>a <i>tool</i></p>", {}),
        ("g", '<span foreground="red">a</span> <b>tool</b>', {}),
        ("x", "<k>axe</k>\n<tr>aks</tr> a <kref>tool</kref>", {"pronunciation": "aks"}),
        ("w", "# a '''[[Tools|tool]]'''{{stub}}", {}),
        (
            "n",
            "<type>n</type><wordgroup><word>ax</word></wordgroup><gloss>a tool</gloss>",
            {"synonyms": ["ax"]},
        ),
        ("k", "<单词原型><![CDATA[axe]]></单词原型><解释项><![CDATA[a tool]]></解释项>", {}),
        ("tm", "aks\0a tool", {"pronunciation": "aks"}),
        ("ylr", "fu3\0a tool\0img:axe.png", {"reading": "fu3", "resources": "img:axe.png"}),
        ("WmP", "\0\0\0\2\0\1a tool\0\0PNG", {}),
        ("", "taks\0P\0\0\0\1\0ma tool\0", {"pronunciation": "aks"}),
    ],
)
def test_each_kind_of_field_is_kept_or_counted(found, folder, kinds, article, extra):
    read = found(folder(files([("axe", article.encode())], kinds, offset=">QI", said="idxoffsetbits=64\n")))
    [entry] = read.entries
    assert entry.gloss == "a tool"
    originals = [text for name, text in entry.extra.items() if name.startswith("gloss_")]
    assert {name: text for name, text in entry.extra.items() if text not in originals} == extra
    assert originals == [article] * (len(kinds) == 1)
    assert read.skipped.total() == {"WmP": 2, "": 1}.get(kinds, 0)


def test_words_that_share_an_article_are_one_sense(found, folder):
    parts = files(TOOLS[1:], synonyms=[("hatchets", 1)])
    parts["t.1.idx"] += b"hatchet" + parts["t.1.idx"][3:]
    read = found(folder(parts))
    assert read.senses == [("axe|hatchet", "chops — wood")]
    assert read.entries[0].aliases == (Alias("hatchets", "variant", 1),)


@pytest.mark.parametrize(
    ("part", "size", "cause"),
    [
        ("dict", 25, "'axe'.*cut short"),
        ("idx", 15, "cut short"),
        ("idx", 13, "1 words of 2"),
        ("syn", None, r"\.syn did not come"),
        ("ifo", None, r"no \.ifo or \.index came"),
    ],
)
def test_a_part_that_is_cut_or_missing_is_named(found, folder, part, size, cause):
    parts = files(TOOLS[::-1] if part == "ifo" else TOOLS, synonyms=[("ax", 1)])
    if cut := parts.pop(f"t.1.{part}")[: size or 0]:
        parts[f"t.1.{part}"] = cut
    with pytest.raises(InputError, match=cause):
        found(folder(parts) / ("t.1.dict" if part == "ifo" else "t.1.ifo"))
