import json

import pytest

from lexicon.errors import InputError
from lexicon.records import Alias, Metadata

TOOLS = [("axe", "chops wood"), ("saw", "cuts wood")]
RECORDS = [{"term": word, "definition": gloss} for word, gloss in TOOLS]


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
@pytest.mark.parametrize(
    "tree",
    [
        dict(TOOLS),
        {word: [gloss] for word, gloss in TOOLS},
        {word: {"Description": gloss} for word, gloss in TOOLS},
        {"axe": "chops wood", "saw": {"definition": "cuts wood", "pos": "n"}},
        {word: {"word": word, "meanings": [{"def": gloss}]} for word, gloss in TOOLS},
        {"tools": RECORDS},
        {"title": "Tools", "data": dict(TOOLS)},
        {word: {"noun": [gloss]} for word, gloss in TOOLS},
        {word: {"senses": [{"text": gloss}]} for word, gloss in TOOLS},
        [{"term": word, "description": gloss} for word, gloss in TOOLS],
        [{"word": word, "meanings": [{"definitions": [{"definition": gloss}]}]} for word, gloss in TOOLS],
        [{word: gloss} for word, gloss in TOOLS],
        TOOLS,
        {"contexts": [{"name": "Shop", "terms": RECORDS}]},
        {"title": "Tools", "glossary": dict(TOOLS)},
    ],
)
def test_the_usual_shapes_give_the_same_senses(found, saved, tree, name):
    read = found(saved(json.dumps(tree, indent=1), name))
    assert read.senses == TOOLS
    assert read.skipped.total() == ("title" in tree)


@pytest.mark.parametrize(
    "text",
    [
        "# Tools, by name\naxe: chops wood\nsaw: >\n  cuts\n  wood\n",
        "- axe: chops wood\n- saw: cuts wood\n",
        "- term: axe\n  definition: chops wood\n- term: saw\n  definition: cuts wood\n",
        "term: axe\ndefinition: chops wood\n---\nterm: saw\ndefinition: cuts wood\n",
        "axe: &a {definition: chops wood, by: us}\nsaw: {<<: *a, definition: cuts wood}\n",
    ],
)
def test_yaml_as_people_write_it(found, saved, text):
    assert found(saved(text, "a.yml")).senses == TOOLS


def test_a_merge_key_in_quotes_is_a_word(found, saved):
    text = '"<<": &a {definition: shifts}\n"+": &b {definition: adds}\nshl: {<<: [*a, *b]}\n'
    assert found(saved(text, "a.yaml")).senses == [("<<", "shifts"), ("+", "adds"), ("shl", "shifts")]


def test_words_stay_text_and_a_repeated_one_keeps_each_definition(found, saved):
    read = found(saved("no: a refusal\n1.10: 007\nnull: nothing\nno: a number\non:\n", "a.yaml"))
    assert read.senses == [("no", "a refusal"), ("no", "a number"), ("1.10", "007"), ("null", "nothing")]
    assert read.skipped == {"word without a definition": 1}
    assert len(found(saved('{"a": "x", "a": "y"}')).senses) == 2


@pytest.mark.parametrize(
    "others", [["word"], ["meaning"], ["id", "example"], ["gloss", *map(str, range(2000))]]
)
def test_a_map_may_define_the_names_of_fields(found, saved, others):
    assert len(found(saved(json.dumps(dict.fromkeys(["axe", *others], "some text")))).senses) == 1 + len(
        others
    )


def test_a_lone_record_is_no_map(found, saved):
    assert found(saved(json.dumps(RECORDS[0] | {"by": "us"}, indent=1), "a.json")).senses == TOOLS[:1]


def test_a_records_lists_and_other_fields_are_kept(found, saved):
    text = (
        "axe:\n  definition: [chops, a guitar]\n  aka: ['ax, the', hatchet]\n  examples: [a, b]\n  by: {a: b}"
    )
    first, second = found(saved(text, "a.yaml")).entries
    assert (first.gloss, second.gloss, first.examples) == ("chops", "a guitar", ("a", "b"))
    assert first.aliases == (Alias("ax, the", "synonym"), Alias("hatchet", "synonym"))
    assert first.extra == {"by": {"a": "b"}}


def test_pyglossarys_json_has_its_language_and_several_headwords(found, saved):
    read = found(saved('{"##name": "x", "##sourceLang": "English", "axe|ax": "<b>chops</b>", "": ""}'))
    assert (read.senses, read.metadata) == ([("axe|ax", "chops")], [Metadata("English")])
    assert len(read.entries[0].headwords) == 2


def test_settings_beside_a_dictionary_are_not_read_as_one(found, folder):
    others = {
        "a.json": '{"name": "tools", "version": "1"}',
        "b.yml": "theme: dark",
        "notes.md": "## To do\nall",
    }
    read = found(folder(others | {"c.csv": "Term,Definition\naxe,chops wood\n"}))
    assert (read.senses, read.skipped.total()) == (TOOLS[:1], 3)


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yaml", "axe: chops\nsaw: a tool: it cuts\n", "line 2: this is not valid YAML"),
        ("a.yaml", BOMB, "aliases unfold"),
        ("a.yaml", "a: " + "[" * 100_000, "nest"),
        ("a.yaml", "just some words", "plain text"),
        ("a.json", '{"axe": "chops",\n"saw": "cu', "line 2: this is not valid JSON"),
        ("a.json", '{"axe": {"en": "x", "fr": "y", "z": "z"}}', "gloss_column"),
    ],
    ids=range(6),
)
def test_what_is_unclear_or_damaged_is_refused(found, saved, name, text, cause):
    with pytest.raises(InputError, match=cause):
        found(saved(text, name))


def test_words_may_be_grouped_by_subject(found, saved):
    read = found(saved("Tools:\n  axe: chops wood\n  saw: cuts wood\nFood:\n  pie: is baked\n", "a.yaml"))
    assert read.senses == [*TOOLS, ("pie", "is baked")]
    assert [entry.extra["section"] for entry in read.entries] == ["Tools", "Tools", "Food"]


def test_a_record_may_have_a_part_for_each_language(found, saved):
    text = "- slug: a\n  en: {term: axe, def: chops wood}\n  fr: {term: hache, def: fend le bois}\n"
    read = found(saved(text, "a.yaml"), language="fr")
    assert read.senses == [("hache", "fend le bois")]
    assert read.entries[0].extra["translations"] == {"en": {"words": ["axe"], "gloss": "chops wood"}}


def test_senses_neither_overwrite_their_record_nor_share_its_id(found, saved):
    tree = {
        "saw": {"id": "7", "note": "old", "senses": [{"def": "cuts", "note": "new"}, {"def": "a saying"}]}
    }
    assert [(entry.id, entry.extra) for entry in found(saved(json.dumps(tree), "a.json")).entries] == [
        (None, {"record id": "7", "record note": "old", "note": "new"}),
        (None, {"record id": "7", "note": "old"}),
    ]


@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_a_folder_may_have_a_record_for_each_term(found, folder, suffix):
    axe, saw = {"term": "axe", "description": "chops wood"}, {"description": "cuts wood", "tags": ["a"]}
    assert found(folder({f"1.{suffix}": json.dumps(axe), f"saw.{suffix}": json.dumps(saw)})).senses == TOOLS


def test_a_record_without_a_definition_does_not_make_words_of_the_title(found, saved):
    tree = {"title": "Tools", "metadata": {"description": "mine"}, "terms": [*RECORDS, {"term": "awl"}]}
    read = found(saved(json.dumps(tree), "a.json"))
    assert read.senses == TOOLS
    assert read.skipped == {"field beside the entries, such as a title": 2, "row without a definition": 1}
