import json
from collections import Counter

import pytest

from lexicon.errors import InputError
from lexicon.formats import ReadOptions, read
from lexicon.formats.xml import events as xml_events
from lexicon.records import Alias, Entry, Headword, Lemma, Metadata, Relation, Skipped

WN_LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "missing.dtd">
<LexicalResource xmlns:dc="urn:dc">
<Lexicon id="a" language="en" license="CC0">
 <LexicalEntry id="e1"><Lemma writtenForm="goose" partOfSpeech="n"/><Form writtenForm="geese"/>
  <Sense id="s1" synset="a-1"><SenseRelation relType="also" target="s2"/><Count>3</Count></Sense>
 </LexicalEntry>
 <LexicalEntry id="e2"><Lemma writtenForm="idle" partOfSpeech="a"/></LexicalEntry>
 <Synset id="a-1" partOfSpeech="n" dc:subject="animal"><Definition>a water
  bird</Definition><Example>geese fly</Example><SynsetRelation relType="hypernym" target="gone"/></Synset>
</Lexicon>
<Lexicon id="b" language="en">
 <LexicalEntry id="e3"><Lemma writtenForm="silly" partOfSpeech="s"/>
  <Sense id="s2" synset="b-1"/></LexicalEntry>
 <Synset id="b-1"><Definition>foolish</Definition></Synset>
</Lexicon>
<LexiconExtension id="c" language="en"><Extends id="b" version="1"/>
 <LexicalEntry id="e4"><Lemma writtenForm="daft" partOfSpeech="s"/>
  <Sense id="s3" synset="b-1"/><Sense id="s4" synset="z-1"/></LexicalEntry>
 <ExternalSynset id="b-1"><Example>a daft idea</Example></ExternalSynset>
</LexiconExtension>
</LexicalResource>"""
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader xml:lang="en">
<availability><p>Free.</p></availability></teiHeader><text><body>{}</body></text></TEI>"""
ENTRY = "<entry><form><orth>chat</orth></form><sense><def>{}</def></sense></entry>"


@pytest.fixture
def load(tmp_path):
    """Gives the entries, the counts of what was left out, and the other records."""

    def records(content, name="file.xml", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        found = list(read([tmp_path / name], ReadOptions(**options)))
        skipped = sum((Counter({r.reason: r.count}) for r in found if isinstance(r, Skipped)), Counter())
        rest = [record for record in found if not isinstance(record, Entry | Skipped)]
        return [record for record in found if isinstance(record, Entry)], skipped, rest

    return records


def test_wn_lmf_joins_lexicons_and_counts_what_it_leaves_out(load):
    (goose, silly), skipped, rest = load(WN_LMF)
    assert goose == Entry(
        "a water bird",
        (Headword("goose", 3, 1),),
        "a-1",
        "noun",
        aliases=(Alias("geese", "inflection"),),
        examples=("geese fly",),
        relations=(Relation("also", "b-1"),),
        extra={"subject": "animal", "ids": {"goose": "e1 s1"}},
    )
    assert [headword.word for headword in silly.headwords] == ["silly", "daft"]
    assert (silly.pos, silly.examples) == ("adjective", ("a daft idea",))
    assert skipped == {
        "entry without senses": 1,
        "relation to a synset that is not in the file": 1,
        "attribute of <Lexicon>": 2,
        "attribute of <LexiconExtension>": 1,
    }
    assert rest[0] == Metadata("en", "CC0") and Lemma("z-1", "daft", None, "en") in rest


def test_iso_lmf_takes_feature_names_in_any_case(load):
    (cat, pet), skipped, rest = load(
        """<LexicalResource><Lexicon><feat att="Language" val="ara"/>
        <LexicalEntry><feat att="partOfSpeech" val="noun"/><Lemma><feat att="writtenform" val="قط"/></Lemma>
         <WordForm><feat att="writtenForm" val="قطط"/></WordForm>
         <Sense id="1"><feat att="domain" val="zoo"/><Definition><feat att="text" val="حيوان"/></Definition>
          <SenseExample><feat att="sentence" val="نام القط"/></SenseExample>
          <SenseRelation targets="2 9"><feat att="type" val="hypernym"/></SenseRelation></Sense>
        </LexicalEntry>
        <LexicalEntry><Lemma><feat att="WrittenForm" val="أليف"/></Lemma>
         <Sense id="2" synset="s"/></LexicalEntry>
        <LexicalEntry><Lemma><feat att="writtenForm" val="بلا"/></Lemma></LexicalEntry>
        <Synset id="s"><feat att="definition" val="مستأنس"/></Synset></Lexicon></LexicalResource>"""
    )
    aliases, relations = (Alias("قطط", "inflection"),), (Relation("hypernym", "2"),)
    words = (Headword("قط"),)
    assert cat == Entry("حيوان", words, "1", "noun", {}, aliases, ("نام القط",), relations, {"domain": "zoo"})
    assert (pet.gloss, rest, sum(skipped.values())) == ("مستأنس", [Metadata("ara")], 2)


def test_an_iso_lmf_synset_without_an_id_defines_no_sense(load):
    entries, skipped, _ = load(
        """<Lexicon><LexicalEntry><Lemma><feat att="writtenForm" val="owl"/></Lemma><Sense/></LexicalEntry>
        <Synset><feat att="definition" val="a fish"/></Synset></Lexicon>"""
    )
    assert (entries, skipped) == ([], {"sense without a gloss": 1, "synset that no sense names": 1})


def test_a_freedict_entry_is_glossed_by_its_translations(load):
    body = """<entry><form><orth>chat</orth></form><gramGrp><pos>n</pos></gramGrp><sense>
    <cit type="trans"><quote>cat</quote></cit><cit type="trans"><quote>puss</quote></cit></sense></entry>"""
    entries, _, rest = load(TEI.format(body), "fra-eng.tei")
    assert (entries, rest) == ([Entry("cat, puss", (Headword("chat"),), pos="n")], [Metadata("fra", "Free.")])


def test_a_nested_tei_entry_inherits_what_it_does_not_state(load):
    body = """<entry xml:lang="en"><form type="lemma"><orth>foot</orth></form>
    <form type="inflected"><orth>feet</orth></form><entry><gramGrp><gram type="pos">noun</gram></gramGrp>
    <sense xml:id="f1"><def>the end of a <hi>leg</hi></def><cit type="example"><quote>my foot</quote></cit>
    <entry><form type="lemma"><orth>on <oRef/></orth></form><sense><def>walking</def></sense></entry></sense>
    <sense/></entry></entry>"""
    (foot, phrase), skipped, rest = load(TEI.format(body))
    aliases = (Alias("feet", "inflection"),)
    assert foot == Entry(
        "the end of a leg",
        (Headword("foot"),),
        "f1",
        "noun",
        {},
        aliases,
        ("my foot",),
        (),
        {"entry@lang": "en"},
    )
    assert phrase == Entry("walking", (Headword("on foot"),), extra={"under": ["foot"]})
    assert (skipped, rest[0].language) == ({"sense without a gloss": 1}, "en")


def test_no_external_entity_or_dtd_is_opened(load, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "a.dtd").write_text('<!ENTITY far "private">')
    doctype = f"""<!DOCTYPE TEI SYSTEM "{tmp_path}/a.dtd"
    [<!ENTITY file SYSTEM "file://{tmp_path}/private.txt"><!ENTITY near "pet">]>"""
    [entry], skipped, _ = load(doctype + TEI.format(ENTRY.format("a &file;&far;&near;")))
    assert (entry.gloss, skipped) == ("a pet", {"entity defined outside the file": 2})


def test_xml_is_read_in_the_encoding_that_it_declares_or_that_is_given(load):
    text = TEI.format(ENTRY.format("félin"))
    declared = f'<?xml version="1.0" encoding="ISO-8859-1"?>{text}'.encode("latin-1")
    assert load(declared)[0][0].gloss == load(declared, encoding="latin-1")[0][0].gloss == "félin"
    with pytest.raises(InputError, match="`encoding`"):
        load(text.encode("latin-1"))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEI.format(ENTRY)[:-30], "cut short"),
        (TEI.format(ENTRY.format("a & b")), "line 2: this is not valid XML"),
        (TEI.format(ENTRY.format("<hi>" * 200)), "nested more than 100"),
        (TEI.format(ENTRY.format("x" * 900_000)), "over the limit"),
        (
            f'<!DOCTYPE TEI [<!ENTITY e0 "hahahaha">{LAUGHS}]>' + TEI.format(ENTRY.format("&e9;")),
            "amplification",
        ),
    ],
    ids=["cut", "ampersand", "deep", "long", "entities"],
)
def test_bad_xml_is_refused(load, monkeypatch, content, cause):
    monkeypatch.setattr(xml_events, "MAX_RECORD_BYTES", 500_000)
    with pytest.raises(InputError, match=cause):
        load(content)


def wiktextract(*records):
    return "\n".join(json.dumps({"lang_code": "en", "pos": "noun"} | record) for record in records)


MOUSE = {
    "word": "mouse",
    "forms": [
        {"form": "en-noun", "tags": ["inflection-template"]},
        {"form": "no-table-tags", "tags": ["table-tags"]},
        {"form": "-", "tags": ["plural"]},
        {"form": "mouses", "tags": ["plural"]},
    ],
    "senses": [
        {"glosses": ["A rodent.", "A house rodent."], "examples": [{"text": "A mouse ran."}]},
        {"tags": ["no-gloss"]},
    ],
}


def test_wiktextract_gives_own_glosses_and_turns_forms_into_aliases(load):
    forms = [
        {"word": form, "senses": [{"glosses": [f"plural of {base}"], "form_of": [{"word": base}]}]}
        for form, base in [("mice", "mouse"), ("lice", "louse")]
    ]
    entries, skipped, rest = load(wiktextract(MOUSE, {"title": "x", "redirect": "y"}, *forms), "a.jsonl")
    aliases = Alias("mouses", "inflection"), Alias("mice", "inflection")
    extra = {"glosses": ["A rodent."]}
    assert entries == [
        Entry(
            "A house rodent.", (Headword("mouse"),), None, "noun", {}, aliases, ("A mouse ran.",), (), extra
        )
    ]
    assert skipped["sense without a gloss"] == 1
    assert skipped["form of a word that is not defined in the file"] == 2
    assert rest == [Metadata("en")]


def test_one_language_is_chosen_from_a_whole_wiktionary(load):
    text = wiktextract(MOUSE, MOUSE | {"word": "souris", "lang_code": "fr"})
    with pytest.raises(InputError, match=r"en \(1\), fr \(1\). Choose one with `lang`"):
        load(text, "a.jsonl")
    [entry], skipped, _ = load(text, "a.jsonl", language="fr")
    assert (entry.headwords[0].word, skipped["word of another language"]) == ("souris", 1)
