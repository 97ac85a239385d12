import pytest

from lexicon.errors import InputError
from lexicon.records import Alias

TOOLS = [("axe", "chops wood"), ("saw", "cuts wood")]


@pytest.mark.parametrize(
    "start", ["", "# Tools\n\nSome tools, by name.\n\n", "---\ntitle: Glossary\n---\nHi.\n\n"]
)
@pytest.mark.parametrize(
    "text",
    [
        "| Term | Definition |\n|---|---|\n| **axe** | chops `wood` |\n| [saw](saw.md) | cuts wood |\n",
        "| Term | Definition |\n|---|---|\n| [axe]() | chops wood |\n| saw | cuts wood |\n",
        "## A\nTerm | Meaning\n--|--\naxe | chops wood\n\n## S\nTerm | Meaning\n--|--\nsaw | cuts wood\n",
        "## axe\nchops\nwood\n\n## saw {#saw}\n\ncuts *wood*\n",
        "## A\n### axe\nchops wood\n## S\n### saw\ncuts [wood][w]\n\n[w]: wood.md\n",
        "axe\r\n---\r\nchops wood\r\n\r\n---\r\n\r\nsaw\r\n---\r\ncuts wood",
        "## Hand tools\n- **axe**: chops wood\n- **saw:** cuts\n  wood\n",
        "**axe** — chops wood\n\n**saw**\n\ncuts wood\n",
        "* axe - chops wood\n* saw: cuts wood\n",
        "**axe**: chops wood\n**saw**: cuts\nwood\n",
        "- Hand tools\n  - **axe**: chops wood\n  - **saw**: cuts wood\n",
        "- [axe](https://example.org/axe) - chops wood\n- **saw** = cuts [[Timber|wood]]\n",
        "<dl>\n<dt>axe</dt>\n<dd>chops wood</dd>\n<dt>saw</dt><dd>cuts <i>wood</i></dd>\n</dl>\n",
        "| Term | Definition |\n|---|---|\n| axe | chops wood |\n\n| saw | cuts wood |\n",
        "## A\n**axe**: chops wood\n## S\n**saw**: cuts wood\n",
        "*[axe]: chops wood\n*[saw]: cuts wood\n",
        "## Contents\n[axe](#axe)\n## 1. axe\nchops wood\n\n[Back to top](#top)\n## 2. saw[^1]\ncuts wood\n",
        "## axe\n**Definition:** chops wood\n\n**Example:** a\n\n**Synonyms:** ax\n"
        "## saw\n**Definition:** cuts wood\n\n**Example:** b\n",
        "axe\n: chops wood\n\nsaw\n\n: cuts wood\n",
    ],
)
def test_the_usual_shapes_give_the_same_senses(found, saved, start, text):
    read = found(saved(start + text, "a.md"))
    assert read.senses == TOOLS
    assert read.skipped.total() >= 2 * bool(start)


def test_what_stands_around_a_list_in_html_is_counted_and_joins_no_gloss(found, saved):
    axe, saw = "<dl><dt>axe</dt><dd>chops wood</dd></dl>", "<dl><dt>saw</dt><dd>cuts wood</dd></dl>"
    read = found(saved(f"<div><p>Tools</p>\n{axe}\n<h2>Toothed</h2>\n{saw}</div>\n\nThe end.\n", "a.md"))
    assert (read.senses, read.skipped.total()) == (TOOLS, 3)


def test_a_terms_own_headings_lists_and_tables_are_part_of_its_definition(found, saved):
    rest = "\n### Uses\n- **Note**: sharp\n\n| a | b |\n|-|-|\n| 1 | 2 |\n"
    read = found(saved(f"# Tools\n## axe\nchops{rest}## saw\n`List<T>` < 2{rest}## awl\n", "a.md"))
    assert read.senses == [
        ("axe", "chops\nUses\nNote: sharp\na\nb\n1\n2"),
        ("saw", "List<T> < 2\nUses\nNote: sharp\na\nb\n1\n2"),
    ]
    assert read.skipped["word without a definition"] == 1


def test_a_tables_links_and_bars_are_kept(found, saved):
    head = "| Term | Definition |\n|---|---|\n"
    [entry] = found(saved(head + "| [or](https://example.org/or) | `a \\| b` |\n", "a.txt")).entries
    assert (entry.gloss, entry.extra) == ("a | b", {"Term link": "https://example.org/or"})
    with pytest.raises(InputError, match="line 3: the row has 3 cells"):
        found(saved(head + "| or | a | b |\n", "a.md"))


def test_a_table_whose_columns_are_unclear_needs_the_options(found, saved):
    path = saved("# Tools\n\nHi.\n\n| Tool | Job | Shed |\n|-|-|-|\n| axe | chops wood | 1 |\n", "a.md")
    with pytest.raises(InputError, match="1 'Tool', 2 'Job'"):
        found(path)
    assert found(path, word_column="tool", gloss_column="job").senses == TOOLS[:1]


def test_a_folder_has_a_page_for_each_term(found, folder):
    axe = "---\nTitle: axe\nid: t1\naka: [ax]\naliases: [/old/]\ntags: [a]\n---\nchops [wood](/wood/)\n\n"
    root = folder(
        {
            "_index.md": "---\ntitle: Tools\n---\nAll our tools.",
            "README.md": "## Building\nRun make.\n## Licence\nCC0",
            "config.yaml": "theme: dark",
            "axe.md": axe + "## Care\nKeep it *dry*.\n## History\nOld.",
            "b/index.md": '+++\ntitle = "saw"\n+++\n## What\ncuts {{< tip text="wood" >}}\n## Care\nOil',
            "c.md": "# awl\n\npierces",
            "d.md": "---\ntitle: Data dictionary\ndescription: lists fields\n---",
            "search.md": "---\ntitle: Search\nlayout: search\n---",
        }
    )
    read = found(root)
    assert read.senses == [*TOOLS, ("awl", "pierces"), ("Data dictionary", "lists fields")]
    first = read.entries[0]
    assert (first.id, first.aliases) == ("t1", (Alias("ax", "synonym"),))
    assert first.extra == {
        "aliases": ["/old/"],
        "tags": ["a"],
        "gloss_markdown": "chops [wood](/wood/)",
        "Care": "Keep it *dry*.",
        "History": "Old.",
    }
    assert read.skipped == {
        "file about its folder, such as a README": 2,
        "page without a definition": 1,
        ".yaml file beside a dictionary in another format": 1,
    }
    assert found(root / "axe.md").entries == [first]


def test_a_folder_may_have_a_page_for_each_letter(found, folder):
    assert found(folder({f"{w[0]}.md": f"# {w[0].upper()}\n## {w}\n{g}" for w, g in TOOLS})).senses == TOOLS


@pytest.mark.parametrize(
    "text", ["**axe** chops wood\n\n**saw**. cuts wood", "axe: chops wood\n\nsaw: cuts wood"]
)
def test_the_title_of_a_glossary_is_not_its_only_word(found, saved, text):
    assert found(saved(f"# Glossary\n\n{text}", "a.md")).senses == TOOLS


def test_the_notes_of_a_page_about_one_term_are_no_terms(found, saved):
    [(word, _)] = found(saved("# axe\n\nChops wood.\n\nNote: sharp\n\nSource: a book\n", "a.md")).senses
    assert word == "axe"


def test_labelled_examples_and_synonyms_are_parted_from_the_gloss(found, saved):
    text = "## axe\nchops wood\n\n**Example:** swing it\n\n**Synonyms:** ax, hatchet\n"
    text += "## saw\ncuts wood\n\n**Example:** a"
    axe = found(saved(text, "a.md")).entries[0]
    assert (axe.gloss, axe.examples) == ("chops wood", ("swing it",))
    assert axe.aliases == (Alias("ax", "synonym"), Alias("hatchet", "synonym"))


@pytest.mark.parametrize("rows", [1, 3])
def test_a_page_may_have_both_a_table_and_a_list(found, saved, rows):
    table = "".join(f"| w{n} | g{n} |\n" for n in range(rows))
    text = f"## New\n| Term | Definition |\n|-|-|\n{table}\n"
    text += "## Old\n- **axe**: chops wood\n- **saw**: cuts wood\n"
    assert found(saved(text, "a.md")).senses == [*((f"w{n}", f"g{n}") for n in range(rows)), *TOOLS]


def test_a_list_within_one_definition_does_not_displace_the_headings(found, saved):
    kinds = "".join(f"- **kind {n}**: for wood\n" for n in range(7))
    text = "".join(f"## w{n}\nA tool.\n\n" for n in range(5)) + kinds
    assert [word for word, _ in found(saved(text, "a.md")).senses] == ["w0", "w1", "w2", "w3", "w4"]


def test_a_page_of_mdx_is_not_taken_for_mdict(found, saved):
    text = "import Tabs from '@theme/Tabs';\n\n# axe\n\nchops wood\n"
    assert found(saved(text, "axe.mdx")).senses == [("axe", "chops wood")]


def test_a_term_may_be_named_like_a_file_about_the_folder(found, folder):
    pages = {
        f"{word}.md": f"---\ntitle: {word}\n---\n{gloss}"
        for word, gloss in [TOOLS[0], ("license", "a permit")]
    }
    read = found(folder(pages | {"CHANGELOG.md": "# Changes\nNone."}))
    assert read.senses == [TOOLS[0], ("license", "a permit")]
    assert read.skipped == {"file about its folder, such as a README": 1}


CONFLICT = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> topic\n"


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [
        ("a.md", "## axe\nchops wood\n", "## saw\n{}"),
        ("a.md", "Term | Definition\n--|--\n", "saw | {}"),
        ("a.csv", "Term,Definition\naxe,chops wood\n", "saw,{}"),
        ("a.tsv", "Term\tDefinition\naxe\tchops wood\n", "saw\t{}"),
        ("a.yaml", "axe: chops wood\nawl: pierces\n", "saw: {}"),
        ("a.json", '{\n"axe": "chops wood",\n', '"saw": "{}"'),
    ],
)
def test_an_unresolved_merge_is_refused(found, saved, name, start, line):
    with pytest.raises(InputError, match=f"{name}, line 3: a merge conflict starts here"):
        found(saved(start + CONFLICT.format(line.format("cuts"), line.format("rips")), name))


@pytest.mark.filterwarnings("error")
def test_a_definition_may_show_a_merge_conflict(found, saved):
    shown = CONFLICT.format("ours", "theirs")
    files = {
        "a.md": f"## axe\nchops\n## clash\n```\n{shown}```",
        "a.csv": f'Term,Definition\nclash,"{shown}"',
    }
    for name, text in files.items():
        assert found(saved(text, name)).senses[-1] == ("clash", shown.strip())


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "### axe\nchops\n## awl\npierces\n## S\n### saw\ncuts",
            r"them: 'awl' \(line 3\)\.$",
        ),
        (
            "- **awl** pierces\n- **axe**: chops\n- **saw**: cuts",
            r"them: '- \*\*awl\*\* pierces' \(line 1\)\.$",
        ),
        ("## axe\nchops\n## saw\n```\ncuts\n## awl\npierces\n", "line 4: this ``` is not closed, .* line 7 "),
        ("## axe\n```sh\nchop\n## awl\n```sh\npierce\n```\n## saw\ncuts", "line 2: this ``` is not closed"),
    ],
)
def test_a_term_that_a_slip_hides_gets_a_note(found, saved, text, note):
    with pytest.warns(UserWarning, match=note):
        assert [word for word, _ in found(saved(text, "a.md")).senses] == ["axe", "saw"]


def test_a_term_may_have_several_names_and_plain_labels(found, saved):
    text = "**axe**, **hatchet**: chops wood\n\nAlso known as: ax, chopper.\n\n*Example:* Swing it.\n\n"
    read = found(saved(text + "**saw**: cuts wood\n\nRoot: it cuts those too.", "a.md"))
    assert read.senses == [("axe|hatchet", "chops wood"), ("saw", "cuts wood\nRoot: it cuts those too.")]
    assert read.entries[0].aliases == (Alias("ax", "synonym"), Alias("chopper", "synonym"))
    assert read.entries[0].examples == ("Swing it.",)
