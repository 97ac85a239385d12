"""Single senses, and their history."""

import getpass
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psycopg
import pytest

import lexicon


def changes(found, *arguments):
    return [(c.change, c.added, c.changed, c.removed) for c in found.log(*arguments)]


def test_an_edit_keeps_all_that_it_does_not_name(dogs, contents):
    before, [shown] = contents(dogs), dogs.show("pooch")
    edited = dogs.edit("dog", gloss="it barks at postmen", message="Plainer", author="Ann")
    assert contents(dogs) == [before[0] | {"gloss": "it barks at postmen"}, *before[1:]]
    assert dogs.show("dog") == [edited] and edited.changed > shown.changed
    assert dogs.show("pup")[0].relations[0].word == "dog"
    assert dogs.lookup("hounds")[0].gloss == "it barks at postmen"
    assert [(c.author, c.message) for c in dogs.log()] == [
        ("Ann", "Plainer"),
        (getpass.getuser(), dogs.log()[1].message),
    ]
    assert dogs.diff(2) == [
        lexicon.Difference("dog", "dog", "changed", "gloss", "a tame wolf", "it barks at postmen")
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"word": "dogge"}, {"words": ["dogge", "hound"], "aliases": ["pooch", "houndes"]}),
        ({"word": "hound"}, {"words": ["hound", "dog"]}),
        ({"word": ["dog", "hownd"]}, {"words": ["dog", "hownd"], "aliases": ["pooch", "houndes"]}),
        (
            {"remove_word": "hound", "add_word": ["cur", "mutt"]},
            {"words": ["dog", "cur", "mutt"], "aliases": ["pooch"]},
        ),
        ({"remove_word": "dog"}, {"words": ["hound"], "aliases": ["pooch", "houndes"]}),
        ({"pos": ""}, {"pos": None}),
        ({"pos": "v"}, {"pos": "verb"}),
        (
            {"remove_example": "the dog barked", "add_example": "it bit"},
            {"examples": ["it bit", "walk the dog"]},
        ),
        (
            {"remove_alias": "pooch", "add_alias": "K9", "via": "abbreviation"},
            {"via": {"K9": "abbreviation", "houndes": "plural"}},
        ),
        ({"remove_relation": "hypernym=animal"}, {"relations": []}),
        ({"set": {"Owner": "Ann", "n": None}, "unset": "checked"}, {"extra": {"Owner": "Ann", "n": None}}),
    ],
)
def test_each_part_can_be_edited_and_reverted(dogs, contents, options, expected):
    before = contents(dogs)
    dogs.edit("dog", **options)
    [sense] = [sense for sense in dogs.show("dog") if sense.id == "dog"]
    assert {name: getattr(sense, name) for name in expected} == expected
    after = contents(dogs)
    dogs.revert(2)
    assert contents(dogs) == before
    dogs.revert(3)
    assert contents(dogs) == after


def test_lookups_searches_and_predictions_see_an_edit_at_once(dogs):
    assert dogs.search("a wild forest dweller", encoder="none")[0].id != "pup"
    dogs.edit("pup", gloss="a wild forest dweller")
    assert dogs.search("a wild forest dweller", encoder="none")[0].id == "pup"
    dogs.edit("animal", word="beast", add_alias="critter")
    assert not dogs.lookup("animal") and dogs.lookup("critters")[0].word == "beast"
    np.testing.assert_allclose(dogs.predict("beasts", method="maxids"), [0, 1, 0])


def test_a_bad_edit_says_why_and_writes_nothing(dogs, contents):
    before = contents(dogs)
    for id, options, cause in [
        ("puppy", {"gloss": "x"}, "a sense of that word: pup"),
        ("dog", {"remove_alias": "poch"}, "It has: 'pooch', 'houndes'"),
        ("dog", {"add_relation": ("hyponym", "cat")}, "no sense 'cat'"),
        ("dog", {"add_relation": "hyponym"}, "a kind and an id"),
        ("dog", {"word": " "}, "cannot be empty"),
        ("dog", {"gloss": "a\0"}, "NUL"),
        ("dog", {"gloss": 5}, "must be text"),
        ("dog", {"set": {"n": 10**30}}, "as text"),
        ("dog", {"word": [], "gloss": ""}, "a word or a gloss"),
        ("dog", {"gloss": "x", "author": ""}, "`author` is empty"),
    ]:
        with pytest.raises(lexicon.Error, match=cause):
            dogs.edit(id, **options)
    dogs.edit("dog", gloss="a tame wolf", add_alias="pooch")
    assert (contents(dogs), changes(dogs)) == (before, [(1, 3, 0, 0)])


def test_several_edits_are_one_change_or_none(dogs, contents):
    before = contents(dogs)
    with pytest.raises(KeyboardInterrupt), dogs.change():
        dogs.remove("dog")
        raise KeyboardInterrupt
    with dogs.change("Tidy", author="Ann"), ThreadPoolExecutor(1) as other:
        cat = dogs.add("cat", "a pet", example="it purrs", alias="puss", relation=("hypernym", "animal"))
        dogs.edit(cat, gloss="a small pet")
        dogs.remove(dogs.add("slip", "of the pen"))
        with pytest.raises(lexicon.InputError, match="3 dimensions"):
            dogs.add("half", "written", vectors={"v": [1.0]})
        dogs.edit("dog", pos="v")
        dogs.remove("pup")
        assert dogs.lookup("puss") and not other.submit(dogs.lookup, "puss").result()
    assert changes(dogs) == [(2, 1, 1, 1), (1, 3, 0, 0)] and not dogs.lookup("half")
    assert (dogs.log()[0].author, dogs.log()[0].message) == ("Ann", "Tidy")
    dogs.revert(2)
    assert contents(dogs) == before
    assert changes(dogs, "pup") == [(3, 1, 0, 0), (2, 0, 0, 1), (1, 1, 0, 0)]


def test_a_revert_names_the_later_change_to_the_same_field(dogs):
    with dogs.change():
        dogs.edit("dog", gloss="second")
        dogs.edit("pup", gloss="a whelp")
    dogs.edit("dog", gloss="third")
    dogs.edit("dog", pos="v")
    with pytest.raises(lexicon.ConflictError, match=r"dog \(dog\), gloss\n.*a tame wolf\n.*change 3: +third"):
        dogs.revert(2)
    assert dogs.show("pup")[0].gloss == "a whelp"
    dogs.revert(2, id="pup")
    dogs.revert(3)
    dogs.revert(2)
    assert [(s.gloss, s.pos) for s in dogs.show("dog") + dogs.show("pup")] == [
        ("a tame wolf", "verb"),
        ("a young dog", None),
    ]
    with pytest.raises(lexicon.InputError, match="undone already"):
        dogs.revert(2)
    with pytest.raises(lexicon.NotFoundError, match="from 1 to 7"):
        dogs.diff(8)
    with pytest.raises(lexicon.NotFoundError, match="nothing to a sense 'animal'"):
        dogs.revert(2, id="animal")


def test_links_come_back_with_their_senses_in_any_order(db, dogs, dictionary, task_file):
    arabic = dictionary([{"id": "ar.1", "word": "كلب", "gloss": "حيوان"}], "ar", "ar")
    db.import_file(task_file([{"id": "ar.1", "enId": "dog", "gloss": "x"}]), name="ar", link="d")
    links = "select id, target from links"
    dogs.remove("dog")
    arabic.remove("ar.1")
    assert dogs.show("pup")[0].relations[0].word is None
    dogs.revert(2)
    assert db.sql(links) == []
    arabic.revert(3)
    assert db.sql(links) == [("ar.1", "dog")]
    unlinking = arabic.revert(2)
    assert db.sql(links) == []
    arabic.revert(unlinking)
    dogs.remove("dog")
    assert db.sql("select count(*) from link") == [(1,)]
    dogs.trim(5)
    assert db.sql("select count(*) from link") == [(0,)]


def test_a_dropped_space_comes_back_and_no_other_takes_its_place(db, dogs, contents, tmp_path):
    before = contents(dogs)
    (tmp_path / "w.vec").write_text("dog 0.5 0.5\n")
    with pytest.raises(lexicon.InputError, match="came with the senses"):
        db.import_file(tmp_path / "w.vec", space="v", replace=True)
    with pytest.raises(lexicon.InputError, match="came with the senses"):
        dogs.train("graph", "v", replace=True)
    db.drop("d", space="v", message="Too large")
    assert dogs.info.spaces == {} and dogs.log()[0].message == "Too large"
    dogs.revert(2)
    assert contents(dogs) == before and db.sql("select count(*) from base_sense") == [(0,)]


def test_rival_writers_lose_no_edit(dogs):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: dogs.edit("pup", add_example=f"example {n}"), range(12)))
    assert len(dogs.show("pup")[0].examples) == 12
    log = dogs.log()
    assert [c.change for c in log] == list(range(13, 0, -1)) and log == sorted(
        log, key=lambda c: c.at, reverse=True
    )


def test_in_sql_a_transaction_is_a_change(dogs, contents, url):
    before = contents(dogs)
    with psycopg.connect(url) as sql:
        sql.execute("select lexicon.remove_sense('d', 'dog')")
        sql.rollback()
        sql.execute(
            """
            select lexicon.edit_sense('d', 'dog', words => '{cur,hound}', set => '{"n": 1}',
                message => 'Tidy');
            select lexicon.add_sense('d', 'cat', 'a pet', id => 'cat', alias => 'puss',
                relation => 'antonym=dog');
            savepoint second; select lexicon.remove_sense('d', 'animal'); rollback to second;
            select lexicon.remove_sense('d', 'pup')
            """
        )
        sql.commit()
        newest = (
            "select change, author, message, added, changed, removed from lexicon.history order by 1 desc"
        )
        assert sql.execute(newest).fetchone() == (2, "lexicon", "Tidy", 1, 1, 1)
        assert sql.execute("select field, before, after from lexicon.diff('d', 2, 'dog')").fetchall() == [
            ("words", ["dog", "hound"], ["cur", "hound"]),
            ("extra.n", None, 1),
        ]
        assert dogs.show("puss")[0].relations[0].word == "cur" and dogs.show("cat")[0].changed
        assert sql.execute("select lexicon.revert('d', 2, author => 'Bob')").fetchall() == [(3,)]
    assert contents(dogs) == before and dogs.log()[0].author == "Bob"


def test_the_commands_edit_and_undo(dogs, cli):
    printed = cli(
        "edit", "dog", "--gloss", "a pet", "--add-alias", "mutt", "--set", "a=b=c", "-m", "Why"
    ).stdout
    assert "  - gloss: a tame wolf\n  + gloss: a pet\n  + aliases: mutt\n  + extra.a: b=c\n" in printed
    assert "  hypernym  animal (animal)\n" in cli("show", "mutts").stdout
    assert (
        json.loads(cli("add", "cat", "a pet", "--id", "c", "--author", "Ann", "--json").stdout)["id"] == "c"
    )
    assert "This is change 4" in cli("remove", "c", "pup").stdout
    assert "2 senses added" in cli("revert", "4").stdout
    log = json.loads(cli("log", "--id", "c", "--json").stdout)
    assert list(log[0]) == ["change", "at", "author", "message", "added", "changed", "removed"]
    assert [(each["change"], each["message"]) for each in log] == [
        (5, "Revert change 4"),
        (4, "Make several edits"),
        (3, "Add c"),
    ]
    assert json.loads(cli("diff", "2", "--json").stdout)[0]["before"] == "a tame wolf"
