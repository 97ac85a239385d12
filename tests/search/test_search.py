import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexicon.api.search import descriptions as searching
from lexicon.api.search import index as indexing
from lexicon.errors import InputError, NotFittedError
from lexicon.search import ranking
from lexicon.search.building import meanings
from lexicon.search.terms import numbered_senses

both = pytest.mark.parametrize("encoder", [None, "none"])
ARABIC = {
    "قِطّ": "حيوان أليف يموء",
    "كِتَاب": "أوراق مطبوعة للقراءة",
    "مَدْرَسَة": "مكان يتعلم فيه التلاميذ",
    "طَبِيب": "من يعالج المرضى",
    "بَحْر": "ماء مالح واسع",
}


def words(matches):
    return [match.word for match in matches]


@pytest.fixture
def arabic(dictionary):
    return dictionary([{"word": word, "gloss": gloss} for word, gloss in ARABIC.items()], lang="ar")


def test_a_word_is_found_by_meaning_with_the_sense_that_matched(english):
    assert english.search("doctor")[0].word == "physician"
    assert english.search("a firm that gives loans")[0].id == "9"
    assert english.search("sloping land along a waterway", pattern="b*")[0].id == "8"


@both
def test_each_word_comes_once_and_the_best_first(english, entries, encoder):
    found = english.search("a dog that barks at a tree", 100, encoder=encoder)
    assert sorted(words(found)) == sorted({entry["word"] for entry in entries})
    assert [match.score for match in found] == sorted((match.score for match in found), reverse=True)


@both
def test_a_headword_or_alias_comes_first_and_a_descriptions_own_words_do_not(english, encoder):
    for text, word in ("dog", "dog"), ("mice", "mouse"), ("CAFE", "café"), ("ice creams", "ice cream"):
        assert english.search(text, encoder=encoder)[0].word == word
    assert english.search("a dog when it is young", encoder=encoder)[0].word == "puppy"
    assert english.search("frozen dessert of cream", encoder=encoder)[0].word == "ice cream"


def test_a_question_about_a_word_gives_that_word(english):
    asked = "What is a wren?", 'what does "wren" mean', "what's the meaning of wrens", "what is a young dog"
    found = english.search(asked, encoder="none")
    assert [(its[0].word, its[0].score == 1) for its in found] == [*[("wren", True)] * 3, ("puppy", False)]
    assert english.search("what is the cream", encoder="none")[0].score < 1


@both
def test_a_filter_leaves_all_that_passes_it(english, encoder, monkeypatch):
    monkeypatch.setattr(ranking, "CANDIDATES", 2)

    def found(text="the capital of France", n=10, **filters):
        return sorted(words(english.search(text, n, encoder=encoder, **filters)))

    assert found(pos="v") == ["bark", "burn", "whisper"]
    assert found("zzzz", pattern="B?R*") == ["bark", "bird", "burn"]
    assert found(pattern="b?r*", pos="N") == ["bark", "bird"]
    assert found(pattern="* *") == ["ice cream"]
    assert found(pattern="café") == found(pattern="cafe") == ["café"]
    assert found("dog", pos="adj") == found("dog", pattern="hap*") == ["happy"]
    assert found(pos="adv") == found(pattern="%") == []


def test_symbols_count_in_a_pattern_and_an_acronym_is_a_word_of_its_own(dictionary):
    found = dictionary(["C", "C++", "C#", "cat", "SAP", "sap", "Sap"])
    for options in {"encoder": "none"}, {"space": "v"}:
        for pattern, expected in (r"c\#", ["C#"]), ("c+*", ["C++"]), ("c??", ["C++", "cat"]), ("c", ["C"]):
            assert sorted(words(found.search("sense", pattern=pattern, **options))) == expected
    assert words(found.search("sap", 2, encoder="none")) in (["sap", "SAP"], ["Sap", "SAP"])


@both
def test_the_sources_own_aliases_count_within_a_description(db, tmp_path, encoder):
    (path := tmp_path / "terms.csv").write_text(
        "term,definition,abbreviation\n"
        "allowance for doubtful accounts,An estimate of what will not be collected,AFDA\n"
        "ledger,The book in which each entry is kept,\ninvoice,A request for payment,\n"
    )
    terms = db.import_file(path, lang="en")
    assert terms.search("the AFDA figure", encoder=encoder)[0].word == "allowance for doubtful accounts"


def test_a_space_that_covers_no_headword_is_no_obstacle(english, db, tmp_path):
    (path := tmp_path / "words.txt").write_text("2 2\nxx 1 0\nyy 0 1\n")
    db.import_file(path, name="d", space="w")
    assert english.search("a young dog", encoder="none")[0].word == "puppy"


@both
def test_a_batch_answers_as_single_searches_do(english, encoder):
    texts = ["a pet", "falls from the sky in winter", "honey"]
    singles = [english.search(text, 3, encoder=encoder) for text in texts]
    assert english.search([*texts, " "], 3, encoder=encoder) == [*singles, []]


def test_without_an_encoder_forms_of_a_word_match_and_nonsense_finds_nothing(english):
    assert english.search("rodents with tails", encoder="none")[0].word == "mouse"
    assert english.search("qqq", encoder="none") == []


@both
@pytest.mark.parametrize("is_passive", [False, True])
def test_edits_are_seen_at_once(english, fresh, encoded, encoder, is_passive):
    searching.fit(english._handle, False, encoder)
    reader = fresh(english, is_passive)
    assert "cat" in words(reader.search("pet that purrs", encoder=encoder))
    encoded.clear()
    added = english.add("petrichor", "the smell of rain on dry ground")
    assert reader.search("scent after rain", encoder=encoder)[0].id == added.id
    english.remove("0")
    assert "cat" not in words(reader.search("pet that purrs", 100, encoder=encoder))
    assert words(reader.words("pe*")) == ["petrichor"] and reader.words("cat") == []
    assert [text for text in encoded if ": " in text] == [f"petrichor: {added.gloss}"] * (encoder is None)


@pytest.mark.parametrize("changed", [1, 8])
def test_a_new_edition_encodes_only_what_changed(english, dictionary, entries, fresh, encoded, changed):
    english.search("pet")
    encoded.clear()
    for entry in entries[:changed]:
        entry["gloss"] += ", or a brass trumpet"
    dictionary(entries, replace=True)
    for _ in range(2):
        assert fresh(english).search("a horn made of brass")[0].gloss.endswith("trumpet")
    senses = [f"{entry['word']}: {entry['gloss']}" for entry in entries[:changed]]
    assert sorted(encoded) == sorted([*senses, "brass", "trumpet", *["a horn made of brass", "horn"] * 2])


def test_a_caller_that_cannot_build_is_told_to_fit_and_takes_any_index(english, fresh):
    with pytest.raises(NotFittedError, match="lexicon fit -d d"):
        fresh(english, True).search("a young dog")
    english.search("pet", encoder="none")
    assert fresh(english, True).search("a young dog")[0].word == "puppy"
    with pytest.raises(NotFittedError, match="--encoder some/model"):
        fresh(english, True).search("a young dog", encoder="some/model")


def test_a_large_dictionary_is_searchable_before_all_is_encoded(english, encoded, monkeypatch):
    monkeypatch.setattr(meanings, "SENSES_AT_FIRST", 8)
    with english._handle.snapshot() as snapshot:
        indexing.searcher(english._handle, snapshot, None)
    done = {text.partition(":")[0] for text in encoded if ": " in text}
    assert len(done) <= 8 and "physician" not in done
    assert english.search("doctor")[0].word == "physician"


def test_threads_get_the_same_answer(english):
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(english.search, ["a young dog"] * 8)
    assert first[0].word == "puppy" and others == [first] * 7


@both
def test_senses_without_a_headword_are_no_answers(dictionary, encoder):
    nameless = dictionary([{"id": "1", "gloss": "a young dog"}])
    assert nameless.search("a young dog", encoder=encoder) == nameless.words() == []
    nameless.add("kitten", "a young cat")
    assert words(nameless.search("a young dog", encoder=encoder)) == ["kitten"]


@both
def test_arabic_is_searched_through_its_clitics(arabic, encoded, encoder):
    assert arabic.search("الحيوان الذي يموء", encoder=encoder)[0].word == "قِطّ"
    assert arabic.search("تعليم التلميذ", encoder=encoder)[0].word == "مَدْرَسَة"
    assert arabic.search("وبالكتاب", encoder=encoder)[0].word == "كِتَاب"
    assert arabic.search("ما معنى المدرسة؟", encoder=encoder)[0].score == 1
    assert words(arabic.search("ماء", pattern="كت؟ب", encoder=encoder)) == ["كِتَاب"]
    assert bool(encoded) == (encoder is None)


def test_english_finds_arabic_words_by_default(arabic, fresh):
    arabic.fit()
    assert fresh(arabic, True).search("a person who cures sick people")[0].word == "طَبِيب"


@both
def test_numbered_senses_are_matched_one_by_one(dictionary, entries, encoder):
    senses = ["a tall wading bird", "a machine that lifts heavy loads", "to stretch the neck"]
    cell = "(noun) " + " ".join(f"{number}. {sense}" for number, sense in enumerate(senses, 1))
    found = dictionary([*entries, {"id": "c", "word": "crane", "gloss": cell}])
    for text, sense in zip(["wading bird", "it lifts loads", "stretch your neck"], senses, strict=True):
        best = found.search(text, encoder=encoder)[0]
        assert (best.word, best.id, best.gloss, best.part) == ("crane", "c", cell, sense)
    found.remove("c")
    assert "crane" not in words(found.search("wading bird", 100, encoder=encoder))


@pytest.mark.parametrize(
    ("gloss", "senses"),
    [
        ('1."جَمَعَ" : ضَمَّ. 2.: حَشَدَ', ['"جَمَعَ" : ضَمَّ.', "حَشَدَ"]),
        ("١- عين الماء ٢- الجاسوس", ["عين الماء", "الجاسوس"]),
        ("(1) a hut; (2) a shop, as in 1984. (3) a stall", ["a hut", "a shop, as in 1984.", "a stall"]),
        ("عَوِيصٌ، ةٌ [ع و ص] (صِيغَةُ فَعِيل). 1.صَعْبٌ. 2 .غَامِضٌ", ["صَعْبٌ.", "غَامِضٌ"]),
        ("Python 1.5 and 2.0 had it", None),
        ("1. the only sense", None),
        ("A process that has two steps, which are these: 1. wash 2. dry", None),
    ],
)
def test_only_senses_that_are_numbered_from_one_are_told_apart(gloss, senses):
    assert numbered_senses(gloss) == (senses or [gloss])


def test_a_script_without_spaces_is_matched_by_pairs_of_letters(dictionary):
    glosses = {"猫": "会捉老鼠的小动物", "医生": "给病人治病的人", "学校": "学生读书的地方"}
    chinese = dictionary([{"word": word, "gloss": gloss} for word, gloss in glosses.items()], lang="zh")
    assert chinese.search("喜欢捉老鼠")[0].word == "猫"


def test_english_glosses_of_foreign_words_get_the_english_encoder(dictionary):
    glosses = {
        "лекар": "a person who treats the sick",
        "пас": "a pet that barks",
        "река": "a stream of water",
    }
    serbian = dictionary([{"word": word, "gloss": gloss} for word, gloss in glosses.items()], lang="sr")
    assert serbian.search("doctor")[0].word == "лекар"


def test_a_space_ranks_by_the_predicted_vector(dictionary, pets):
    found = dictionary(pets)
    vector = found.predict("a large stream of water", "v")
    matches = found.search("a large stream of water", space="v")
    assert sorted(words(matches)) == ["bank", "cat", "money", "river"]
    for match in matches:
        [own] = (pet["v"] for pet in pets if pet["id"] == match.id)
        assert match.score == pytest.approx(
            vector @ own / (vector @ vector * sum(x * x for x in own)) ** 0.5, abs=1e-5
        )
    assert words(found.search("cat", 1, space="v")) == ["cat"]
    assert words(found.search("a stream", space="v", pattern="m*")) == ["money"]


def test_words_are_listed_by_pattern_the_commonest_first(english, encoded):
    assert words(english.words("b*", 2, pos="noun"))[0] in ("bank", "bark")
    assert words(english.words("?o?")) == ["dog"]
    assert words(english.words("c*"))[0] == "cream"
    assert not encoded


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" ", {}, "empty"),
        (None, {}, "must be text"),
        (["a", 3], {}, "Description 2"),
        ("a" * 10_001, {}, "limit of 10,000"),
        ("a", {"n": 0}, "from 1 to"),
        ("a", {"min_score": 50}, "from 0 to 1"),
        ("a", {"min_score": float("nan")}, "from 0 to 1"),
        ("a", {"pattern": "*" * 201}, "limit of 200"),
        ("a", {"encoder": "no such/../thing"}, "neither a folder nor a hub name"),
    ],
)
def test_bad_input_is_refused(dictionary, text, options, message):
    with pytest.raises(InputError, match=message):
        dictionary(["cat"]).search(text, **options)


def test_the_command_works_offline_without_an_encoder_and_says_when_it_cannot_get_one(
    english, cli, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    done = cli("search", "a young dog")
    assert (
        "puppy" in done.stdout and "without an encoder" in done.stderr and "not be downloaded" in done.stderr
    )
    (tmp_path / "batch.txt").write_text("a young dog\n\nfeeling of joy\n")
    lines = cli("search", "--batch", "batch.txt", "--encoder", "none", "-n", 1, "--json").stdout.splitlines()
    assert [[match["word"] for match in json.loads(line)] for line in lines] == [["puppy"], [], ["happy"]]
    assert list(json.loads(lines[0])[0])[:5] == ["word", "id", "pos", "gloss", "score"]


def test_a_note_on_a_batch_names_its_line(english, cli, tmp_path):
    (tmp_path / "batch.txt").write_text("a young dog\n\nqzxv jjkw\n")
    notes = cli("search", "--batch", "batch.txt", "--encoder", "none").stderr
    assert "batch.txt, line 3: Nothing fits well" in notes
    assert notes.count("Nothing fits well") == 1


def test_who_cannot_build_turns_to_the_better_index_once_it_is_fitted(english, fresh, encoded):
    english.words("b*")
    reader = fresh(english, True)
    reader.search("a young dog")
    assert not encoded
    english.fit()
    assert reader.search("doctor") == english.search("doctor") != []


def test_a_running_reader_turns_to_an_index_that_was_built_again(english, fresh, entries):
    english.fit()
    reader = fresh(english, True)
    for n in range(len(entries) // 2):
        english.add(f"pet{n}", f"a small pet of the kind number {n}")
    patched = reader.search("a small pet that purrs")
    english.fit()
    assert reader.search("a small pet that purrs") == english.search("a small pet that purrs") != patched


def test_a_misspelled_synonym_is_suggested(db, tmp_path):
    (path := tmp_path / "terms.csv").write_text(
        "term,definition,synonyms\nrevenue,money from sales,turnover\n"
    )
    assert db.import_file(path, lang="en").suggest("turnovr") == ["turnover"]


@both
def test_a_process_that_saw_each_edit_answers_as_one_that_saw_none(dictionary, entries, fresh, encoder):
    """Edits are added, repeated, undone, rolled back and trimmed from history, all within one base."""
    filler = [{"id": f"f{n}", "word": f"zq{n}", "gloss": f"thing number {n}"} for n in range(200)]
    found = dictionary([*entries, *filler])
    found.search("pet", encoder=encoder)
    watcher = fresh(found, True)

    def agree():
        for text in "a pet that purrs", "scent of rain", "a brass horn":
            seen, anew = (each.search(text, 3, encoder=encoder) for each in (watcher, fresh(found, True)))
            assert [(m.id, m.gloss) for m in seen] == [(m.id, m.gloss) for m in anew]
            assert [m.score for m in seen] == pytest.approx([m.score for m in anew], abs=1e-3)
        return seen[0].word

    added = found.add("bugle", "a brass horn without valves")
    assert agree() == "bugle"
    found.edit(added.id, gloss="a plant with blue flowers")
    found.remove("0")
    agree()
    with pytest.raises(ZeroDivisionError), found.change():
        found.add("tuba", "a large brass horn")
        assert found.search("a brass horn", encoder=encoder)[0].word == "tuba"
        1 / 0  # noqa: B018
    found.edit("1", word="cornet", gloss="a small brass horn")
    assert "tuba" not in words(found.search("a brass horn", 100, encoder=encoder))
    found.trim(found.log()[0])
    assert agree() == "cornet"


def test_the_head_of_a_phrase_is_no_sure_answer(dictionary, entries):
    found = dictionary(
        [*entries, {"word": "routing policy", "gloss": "rules by which a router picks a path"}]
    )
    assert [sense.via for sense in found.lookup("policy")] == ["head"]
    assert found.search("policy")[0].score < found.search("routing policies")[0].score == 1
