"""The structured readers store, or count, all that a source holds."""

import json
import random
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest

from lexicon.api.service import Service
from lexicon.formats import read
from lexicon.records import Alias, Entry, Headword, Relation, Skipped

NAMESPACE = 'xmlns="http://www.tei-c.org/ns/1.0"'
BASE = """<LexicalResource><Lexicon id="b" language="en">
<LexicalEntry id="crane"><Lemma writtenForm="crane" partOfSpeech="n"/><Form writtenForm="cranes"/>
 <Sense id="crane1" synset="bird"/></LexicalEntry>
<LexicalEntry id="wet"><Lemma writtenForm="wet" partOfSpeech="a"/>
 <Sense id="wet1" synset="moist"><Count>2</Count></Sense></LexicalEntry>
<LexicalEntry id="dry"><Lemma writtenForm="dry" partOfSpeech="a"/><Sense id="dry1" synset="arid"/>
</LexicalEntry>
<Synset id="bird" ili="i7"><Definition>a wading bird</Definition><Example>cranes dance</Example></Synset>
<Synset id="moist"><Definition>full of water</Definition><SynsetRelation relType="also" target="arid"/>
</Synset><Synset id="arid"/></Lexicon></LexicalResource>"""
EXTENSION = """<LexicalResource><LexiconExtension id="x" language="en"><Extends ref="b"/>
<ExternalLexicalEntry id="crane"><Form writtenForm="kranes"/><Sense id="crane2" synset="hoist"/>
</ExternalLexicalEntry>
<ExternalLexicalEntry id="wet"><ExternalSense id="wet1"><SenseRelation relType="antonym" target="dry1"/>
 <Example>wet paint</Example><Count>5</Count></ExternalSense></ExternalLexicalEntry>
<LexicalEntry id="damp"><Lemma writtenForm="damp"/><Sense id="damp1" synset="moist"><Count>1</Count></Sense>
</LexicalEntry>
<ExternalSynset id="arid"><Definition>without water</Definition></ExternalSynset>
<ExternalSynset id="gone"><Example>lost</Example></ExternalSynset>
<Synset id="hoist"><Definition>a lifting machine</Definition><SynsetRelation relType="also" target="bird"/>
</Synset></LexiconExtension>
<Lexicon id="f" language="fr"><Requires ref="b"/>
<LexicalEntry id="grue"><Lemma writtenForm="grue"/><Sense id="grue1" synset="f1"/></LexicalEntry>
<Synset id="f1" ili="i7"/></Lexicon></LexicalResource>"""
ISO = """<LexicalResource><Lexicon><LexicalEntry><Lemma><feat att="writtenForm" val="owl"/></Lemma>
<WordForm><feat att="writtenForm" val="owls"/></WordForm><Sense id="1" synset="s">
<Definition><feat att="text" val="a bird"/></Definition><SenseRelation targets="1"/></Sense></LexicalEntry>
<Synset id="s"/></Lexicon></LexicalResource>"""
OWL = """<entry><form><orth>owl</orth><form type="infl"><orth>owls</orth></form></form>
<gramGrp><pos>n</pos></gramGrp><sense><def>a <hi>bird</hi></def><usg>rare</usg>
<cit type="trans"><quote>Eule</quote></cit><cit type="example"><quote>owls hoot</quote></cit>
<xr type="syn"><ref>hooter</ref></xr></sense><re><form><orth>owlet</orth></form><def>a chick</def></re>
</entry>"""


def tei(body):
    return f"<TEI {NAMESPACE}><text><body>{body}</body></text></TEI>"


def entry(word, content="<def>a thing</def>"):
    return f"<entry><form><orth>{word}</orth></form><sense>{content}</sense></entry>"


def include(href):
    return f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{href}"/>'


def lines(*records):
    return "\n".join(json.dumps({"lang_code": "en", "pos": "noun"} | record) for record in records)


def loaded(*paths):
    records = list(read(paths))
    skipped = sum((Counter({r.reason: r.count}) for r in records if isinstance(r, Skipped)), Counter())
    return [record for record in records if isinstance(record, Entry)], skipped


def words(entries):
    return [entry.headwords[0].word for entry in entries]


@pytest.mark.parametrize("text", [tei(OWL), BASE, ISO], ids=["tei", "wn-lmf", "iso-lmf"])
def test_whatever_is_planted_in_xml_is_stored_or_counted(saved, text):
    before = loaded(saved(text, "a.xml"))[1].total()
    chance = random.Random(5)
    for at in range(len(list(ElementTree.fromstring(text).iter()))):
        for kind in ("attribute", "element", "empty", "nested", "text"):
            root = ElementTree.fromstring(text.replace(NAMESPACE, ""))
            host, mark = list(root.iter())[at], f"zq{chance.randrange(10**6)}"
            if kind == "attribute":
                host.set("novel", mark)
            elif kind == "text":
                host.text = f"{host.text or ''} {mark}"
            else:
                piece = {"element": "<novel>{}</novel>", "empty": "<{}/>", "nested": "<a><b c='{}'/></a>"}[
                    kind
                ]
                host.insert(chance.randint(0, len(host)), ElementTree.fromstring(piece.format(mark)))
            entries, skipped = loaded(saved(ElementTree.tostring(root), "a.xml"))
            assert mark in repr(entries) or skipped.total() > before, (host.tag, kind)


def test_whatever_is_planted_in_wiktextract_is_stored_or_counted(saved):
    def sample():
        sense = {"glosses": ["a bird"], "examples": [{"text": "hoot"}], "synonyms": [{"word": "hooter"}]}
        record = {"word": "owl", "senses": [sense], "forms": [{"form": "owls"}], "hyponyms": [{"word": "x"}]}
        return record, [
            record,
            sense,
            *sense["examples"],
            *sense["synonyms"],
            *record["forms"],
            *record["hyponyms"],
        ]

    for at in range(6):
        for value in ("zq", ["zq"], {"a": "zq"}, [{"a": "zq"}], [{"a": "zq", "sense_index": "9"}]):
            record, hosts = sample()
            hosts[at]["novel"] = value
            entries, skipped = loaded(saved(lines(record), "a.jsonl"))
            assert "zq" in repr(entries) or skipped, (at, value)


@pytest.mark.parametrize(
    "form",
    [
        '<form type="Adj"><orth>-ful</orth></form>',
        '<form type="variant"><orth>-ful</orth></form>',
        '<form><orth extent="suff">-ful</orth></form>',
        "<form>-ful<pron>fl</pron></form>",
    ],
)
def test_a_tei_sense_keeps_its_word_in_any_form(saved, form):
    [found], skipped = loaded(saved(tei(f"<entry>{form}<sense><def>full of</def></sense></entry>"), "a.tei"))
    assert (found.headwords, found.aliases, skipped) == ((Headword("-ful"),), (), {})


@pytest.mark.parametrize(
    ("content", "gloss"),
    [
        ('<cit><quote type="trans">Kran</quote></cit>', "Kran"),
        ('<cit type="trans"><quote>Kran</quote></cit><def>for lifting</def>', "Kran (for lifting)"),
        ('<cit type="trans"><quote>Kran</quote></cit><sense><def>a hoist</def></sense>', "Kran (a hoist)"),
        ("a <hi>tall</hi> hoist", "a tall hoist"),
    ],
)
def test_a_tei_sense_keeps_its_translations(saved, content, gloss):
    assert [found.gloss for found in loaded(saved(tei(entry("crane", content)), "a.tei"))[0]] == [gloss]


def test_tei_links_reach_the_thesaurus(db, saved):
    links = '<xr type="syn"><ref>moist</ref></xr><xr type="antonymy"><ptr target="#d"/></xr>'
    dry = '<entry xml:id="d"><form><orth>dry</orth></form><sense xml:id="d1"><def>arid</def></sense></entry>'
    db.import_file(saved(tei(entry("wet", f"<def>soaked</def>{links}") + dry), "a.tei"), lang="en")
    related = Service(db).dictionary("a").related
    assert related("wet", "synonyms") == ["moist"]
    assert (related("wet", "antonyms"), related("dry", "antonyms")) == (["dry"], ["wet"])


@pytest.mark.parametrize("given", ["file", "folder", "zip", "gztar", "both files"])
def test_included_files_are_read_once_and_only_from_the_same_folder(saved, tmp_path, given):
    (folder := tmp_path / "book").mkdir()
    (folder / "parts").mkdir()
    outside = saved(tei(entry("outside")), "outside.xml")
    refused = "".join(map(include, ["../outside.xml", outside, outside.as_uri(), "missing.xml"]))
    whole = saved(tei(entry("ant") + include("parts/b%20c.xml") + entry("dog") + refused), "book/whole.tei")
    inner = entry("bee", include("gloss.xml")) + include("../whole.tei")
    part = saved(f"<div {NAMESPACE}>{inner}</div>", "book/parts/b c.xml")
    saved(f"<def {NAMESPACE}>an insect</def>", "book/parts/gloss.xml")
    paths = {"file": [whole], "folder": [folder], "both files": [whole, part]}.get(given)
    entries, skipped = loaded(*paths or [shutil.make_archive(tmp_path / "a", given, tmp_path, "book")])
    assert (words(entries), entries[1].gloss) == (["ant", "bee", "dog"], "an insect")
    assert skipped == {
        "XInclude of a file that is not in the same folder or archive": 4,
        "XInclude of a file that was read already": 1,
    }


def test_an_include_does_not_follow_a_link_out_of_its_folder(saved, tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book/part.xml").symlink_to(saved(tei(entry("outside")), "outside.xml"))
    assert words(loaded(saved(tei(entry("ant") + include("part.xml")), "book/a.tei"))[0]) == ["ant"]


def test_a_wiktextract_link_goes_to_the_senses_that_it_names(saved):
    senses = [{"glosses": [f"g{index}"], "sense_index": index} for index in ("1", "2a", "3", "4")]
    synonyms = [{"word": "x", "sense_index": "1, 3\u20134"}, {"word": "y", "sense_index": "2"}, {"word": "z"}]
    entries, _ = loaded(saved(lines({"word": "w", "senses": senses, "synonyms": synonyms}), "a.jsonl"))
    assert ["".join(found.extra["synonyms"]) for found in entries] == ["xz", "yz", "xz", "xz"]


def test_wiktextract_forms_are_aliases_unless_they_mean_more(saved):
    def form(word, pos, *glosses, tags=()):
        return {
            "word": word,
            "pos": pos,
            "senses": [{"glosses": glosses, "form_of": [{"word": "run"}], "tags": tags}],
        }

    text = lines(
        {"word": "run", "pos": "verb", "senses": [{"glosses": ["to move fast"]}]},
        form("ran", "verb", "inflection of run:", "simple past", tags=["past"]),
        form("runs", "noun", "plural of run"),
        form("runner", "noun", "agent noun of run; a long rug"),
        form("running", "verb", "in working order"),
        {"word": "runne", "pos": "unknown", "senses": [{"alt_of": [{"word": "run"}]}]},
        {"title": "RUN", "redirect": "run", "pos": "hard-redirect"},
    )
    entries, _ = loaded(saved(text, "a.jsonl"))
    assert words(entries) == ["run", "runner", "running"]
    assert [alias.text for alias in entries[0].aliases] == ["ran", "runs", "running", "runne", "RUN"]


def test_wn_lmf_has_roots_stated_orders_and_definitions_in_other_languages(saved):
    text = """<LexicalResource><Lexicon language="ar"><LexicalEntry><Lemma writtenForm="قلم"/>
    <Form writtenForm="قلم"><Tag category="form">root</Tag></Form><Sense synset="a" n="2"/>
    <Sense synset="b" n="1"/></LexicalEntry><Synset id="b"><Definition language="en">a pen</Definition>
    <Definition>أداة</Definition></Synset><Synset id="a"/></Lexicon></LexicalResource>"""
    (pen, other), _ = loaded(saved(text, "a.xml"))
    assert (pen.gloss, pen.extra["Definition:en"], pen.aliases) == ("أداة", "a pen", (Alias("قلم", "root"),))
    assert (pen.headwords[0].order, other.headwords[0].order) == (1, 2)


@pytest.mark.parametrize("how", ["together", "reversed", "appended"])
def test_a_wordnet_extends_and_requires_another(db, saved, tmp_path, how):
    base, extension = saved(BASE, "base.xml"), saved(EXTENSION, "extension.xml")
    if how == "appended":
        db.import_file(base, name="w")
        db.import_file(extension, name="w", append=True)
        found = db.import_file(extension, name="w", append=True)
        assert (found.summary.added, found.summary.changed) == (0, 0)
    else:
        found = db.import_file(*[base, extension][:: 1 if how == "together" else -1], name="w", lang="en")
    assert found.summary.skipped["example that needs a synset, entry or sense that the dictionary lacks"] == 1
    for typed in ("crane", "cranes", "kranes"):
        assert [sense.id for sense in found.lookup(typed)] == ["bird", "hoist"]
    assert [sense.gloss for word in ("grue", "dry") for sense in found.lookup(word)] == [
        "a wading bird",
        "without water",
    ]
    found.export(tmp_path / "w.jsonl")
    senses = {sense.id: sense for sense in loaded(tmp_path / "w.jsonl")[0]}
    assert {each.word: each.frequency for each in senses["moist"].headwords} == {"wet": 7, "damp": 1}
    assert senses["moist"].examples == ("wet paint",)
    assert Relation("antonym", "arid") in senses["moist"].relations
    assert senses["hoist"].relations == (Relation("also", "bird"),)


def test_a_file_of_another_format_does_not_part_a_tei_file_from_what_it_includes(saved, tmp_path):
    saved(f'<TEI {NAMESPACE}><include href="z.xml"/></TEI>', "a.tei")
    saved("word,gloss\nsaw,cuts\n", "m.csv")
    saved(f"<div {NAMESPACE}><entry><orth>axe</orth><def>chops</def></entry></div>", "z.xml")
    records = list(read([tmp_path]))
    assert [record.gloss for record in records if isinstance(record, Entry)] == ["chops", "cuts"]
    assert not [record for record in records if isinstance(record, Skipped)]


def test_tei_text_is_the_editors_reading_and_its_paragraphs_stay_apart(saved):
    orth = "<orth><choice><sic>ex</sic><corr>axe</corr></choice></orth>"
    path = saved(f"<TEI><entry>{orth}<def><p>chops</p><p>wood</p></def></entry></TEI>", "a.tei")
    [axe] = (record for record in read([path]) if isinstance(record, Entry))
    assert (axe.headwords, axe.gloss) == ((Headword("axe"),), "chops wood")
    assert axe.extra == {"orth/choice/sic": "ex"}


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<p class=MsoNormal>water<o:p></o:p></p>", "water"),
        ("<header>one</header><figure>two</figure>", "one\ntwo"),
        (
            "<!DOCTYPE html><head><title>x</title></head><body><pos>n.</pos><def>a tool</def></body>",
            "n. a tool",
        ),
        ("if a<b and c>d then <b>List<T></b>", "if a<b and c>d then List<T>"),
        ("as in <item>x</item>", "as in <item>x</item>"),
    ],
)
def test_among_html_a_programs_own_tags_are_markup_too(saved, written, shown):
    records = read([saved(f"word,gloss\nw,{written}\n", "a.csv")])
    assert [record.gloss for record in records if isinstance(record, Entry)] == [shown]


def test_a_full_form_beside_a_term_is_its_synonym(saved):
    records = read([saved("Term,Full Form,Definition\nVAT,value added tax,a tax\n", "a.csv")])
    [vat] = (record for record in records if isinstance(record, Entry))
    assert vat.aliases == (Alias("value added tax", "synonym"),)


def test_the_summary_shows_an_extensions_sense_with_the_word_that_its_base_gives_it(db, saved):
    db.import_file(saved(BASE, "base.xml"), name="w")
    summary = db.import_file(saved(EXTENSION, "extension.xml"), name="w", append=True).summary
    assert summary.sample and all(sense.words for sense in summary.sample)
