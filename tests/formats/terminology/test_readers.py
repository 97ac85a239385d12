from collections import Counter

import pytest

from lexicon.errors import InputError
from lexicon.formats import ReadOptions, read
from lexicon.records import Alias, Entry, Metadata, Relation, Skipped

DCA = """<tbx type="TBX-Basic" style="dca" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2"><tbxHeader/>
<text><body><conceptEntry id="c1"><descrip type="subjectField">Tools</descrip>
<descrip type="superordinateConceptGeneric" target="c2">tool</descrip>
<langSec xml:lang="en"><descripGrp><descrip type="definition">It <hi>chops</hi>.</descrip>
<admin type="source">Ann</admin></descripGrp>
<termSec><term>chopper</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>
</termSec><termSec><term>axe</term><termNote type="partOfSpeech">noun</termNote>
<descrip type="context">Swing the axe.</descrip></termSec></langSec>
<langSec xml:lang="fr"><descrip type="definition">Elle fend.</descrip><termSec><term>hache</term></termSec>
</langSec></conceptEntry>
<conceptEntry id="c2"><descrip type="definition">It helps.</descrip>
<langSec xml:lang="en"><termSec><term>tool</term></termSec></langSec></conceptEntry></body></text></tbx>"""
DCT = """<tbx style="dct" xml:lang="en" xmlns:b="urn:b"><tbxHeader/>
<text><body><conceptEntry id="c1"><b:subjectField>Tools</b:subjectField>
<b:superordinateConceptGeneric target="c2">tool</b:superordinateConceptGeneric>
<langSec xml:lang="en"><descripGrp><b:definition>It chops.</b:definition><b:source>Ann</b:source></descripGrp>
<termSec><term>chopper</term><b:administrativeStatus>deprecatedTerm-admn-sts</b:administrativeStatus>
</termSec>
<termSec><term>axe</term><b:partOfSpeech>noun</b:partOfSpeech><b:context>Swing the axe.</b:context></termSec>
</langSec><langSec xml:lang="fr"><b:definition>Elle fend.</b:definition><termSec><term>hache</term></termSec>
</langSec></conceptEntry><conceptEntry id="c2"><b:definition>It helps.</b:definition>
<langSec xml:lang="en"><termSec><term>tool</term></termSec></langSec></conceptEntry></body></text></tbx>"""
TIG = DCA
for new, old in {
    "tbx": "martif",
    "conceptEntry": "termEntry",
    "langSec": "langSet",
    "termSec": "tig",
}.items():
    TIG = TIG.replace(new, old)
NTIG = TIG.replace("<tig>", "<ntig><termGrp>").replace("</tig>", "</termGrp></ntig>")

TURTLE = """# tools
@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix : <urn:t:> .
:all a s:ConceptScheme ; s:prefLabel "Tools"@en ; <http://purl.org/dc/terms/license> "CC0" .
:axe a s:Concept ; s:prefLabel "axe"@en-GB, "hache"@fr ; s:altLabel "hatchet"@en ;
  s:definition "It chops."@en, "Elle fend."@fr ; s:broader :tool, :elsewhere ; s:notation "7" .
:tool a s:Concept ; xl:prefLabel [ xl:literalForm "tool"@en ] ; s:scopeNote "It helps." ."""
RDF = """<?xml version="1.0"?><!DOCTYPE rdf:RDF [<!ENTITY t "urn:t:">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://www.w3.org/2004/02/skos/core#"
 xmlns:xl="http://www.w3.org/2008/05/skos-xl#" xmlns:d="http://purl.org/dc/terms/">
<ConceptScheme rdf:about="&t;all"><prefLabel xml:lang="en">Tools</prefLabel><d:license>CC0</d:license>
</ConceptScheme><Concept rdf:about="&t;axe"><prefLabel xml:lang="en-GB">axe</prefLabel>
<prefLabel xml:lang="fr">hache</prefLabel><altLabel xml:lang="en">hatchet</altLabel>
<definition xml:lang="en">It chops.</definition><definition xml:lang="fr">Elle fend.</definition>
<broader rdf:resource="&t;tool"/><broader rdf:resource="&t;elsewhere"/><notation>7</notation></Concept>
<Concept rdf:about="&t;tool"><xl:prefLabel rdf:parseType="Resource">
<xl:literalForm xml:lang="en">tool</xl:literalForm></xl:prefLabel><scopeNote>It helps.</scopeNote>
</Concept>
</rdf:RDF>"""
LIFT = """<lift version="0.13"><header/><entry id="e1"><lexical-unit><form lang="sw"><text>-shoka
</text></form>
<form lang="sw-fonipa"><text>ʃoka</text></form></lexical-unit>
<citation><form lang="sw"><text>shoka</text></form></citation><trait name="morph-type" value="stem"/>
<relation type="Generic" ref="e2"/><sense id="s1"><grammatical-info value="Noun"/>
<gloss lang="en"><text>axe</text></gloss><gloss lang="fr"><text>hache</text></gloss>
<definition><form lang="en"><text>It <span class="x">chops</span>.</text></form></definition>
<example><form lang="sw"><text>Leta shoka.</text></form>
<translation><form lang="en"><text>Bring an axe.</text></form></translation></example>
<subsense id="s2"><gloss lang="en"><text>adze</text></gloss></subsense></sense></entry>
<entry id="e2"><lexical-unit><form lang="sw"><text>zana</text></form></lexical-unit>
<sense id="s3"><gloss lang="en"><text>tool</text></gloss></sense></entry>
<entry id="e3" dateDeleted="2020-01-01"/></lift>"""


def found(path, **options):
    records = list(read([path], ReadOptions(**options)))
    skipped = sum((Counter({r.reason: r.count}) for r in records if type(r) is Skipped), Counter())
    return [r for r in records if type(r) is Entry], skipped, next(r for r in records if type(r) is Metadata)


def told(entries):
    return [(e.id, [each.word for each in e.headwords], e.pos, e.gloss) for e in entries]


@pytest.mark.parametrize("content", [DCA, DCT, TIG, NTIG], ids=["dca", "dct", "tig", "ntig"])
def test_every_style_of_tbx_gives_the_same_senses(saved, content):
    (axe, tool), skipped, metadata = found(saved(content, "a.xml"))
    assert told([axe, tool]) == [("c1", ["axe"], "noun", "It chops."), ("c2", ["tool"], None, "It helps.")]
    assert (axe.aliases, axe.examples) == ((Alias("chopper", "deprecated"),), ("Swing the axe.",))
    assert (axe.relations, metadata.language, skipped.total()) == ((Relation("hypernym", "c2"),), "en", 1)
    assert axe.extra == {
        "subjectField": "Tools",
        "definitionGrp/source": "Ann",
        "by_word": {"chopper": {"administrativeStatus": "deprecatedTerm-admn-sts"}},
        "translations": {"fr": {"words": ["hache"], "gloss": "Elle fend."}},
    }


@pytest.mark.parametrize("content", [TURTLE, RDF], ids=["turtle", "xml"])
def test_both_syntaxes_of_skos_give_the_same_senses(saved, content):
    (axe, tool), skipped, metadata = found(saved(content))
    assert told([axe, tool]) == [
        ("urn:t:axe", ["axe"], None, "It chops."),
        ("urn:t:tool", ["tool"], None, "It helps."),
    ]
    assert (axe.aliases, axe.relations) == ((Alias("hatchet", "synonym"),), (Relation("hypernym", tool.id),))
    french = {"fr": {"words": ["hache"], "gloss": "Elle fend."}}
    assert axe.extra == {"broader": "urn:t:elsewhere", "notation": "7", "translations": french}
    assert (metadata, list(skipped.values())) == (Metadata("en", "CC0"), [3])


@pytest.mark.parametrize("content", [DCA, TURTLE], ids=["tbx", "skos"])
def test_the_language_chooses_the_headwords_and_an_update_keeps_to_it(db, saved, content):
    [axe], skipped, _ = found(path := saved(content), language="fr")
    assert (axe.headwords[0].word, axe.gloss) == ("hache", "Elle fend.")
    assert axe.extra["translations"]["en"]["words"][0] == "axe"
    assert sum(count for reason, count in skipped.items() if reason.endswith("in fr")) == 1
    with pytest.raises(InputError, match="words in en, fr, but not in de"):
        found(path, language="de")
    db.import_file(path, name="d", lang="fr")
    summary = db.import_file(path, name="d", replace=True).summary
    assert (summary.language, summary.senses, summary.unchanged) == ("fr", 1, 1)


def test_a_termbase_without_definitions_defines_by_translating(saved):
    sets = '<langSet xml:lang="de"><tig><term>Axt</term></tig></langSet>'
    sets += '<langSet xml:lang="fr"><tig><term>hache</term></tig></langSet>'
    entries, _, metadata = found(saved(f'<martif xml:lang="en"><termEntry>{sets}</termEntry></martif>'))
    assert (told(entries), metadata.language) == ([(None, ["Axt"], None, "hache")], "de")


def test_a_termbase_that_defines_leaves_an_undefined_concept_without_a_gloss(saved):
    entries, _, _ = found(saved(DCA.replace('"definition">It <hi>', '"other">It <hi>')))
    assert [each.gloss for each in entries] == ["", "It helps."]


def test_a_reference_without_a_target_does_not_lead_to_an_empty_id(saved):
    content = DCA.replace(' target="c2"', "").replace("<termSec>", '<termSec id="">')
    axe = found(saved(content))[0][0]
    assert (axe.relations, axe.extra["superordinateConceptGeneric"]) == ((), "tool")


def test_lift(saved):
    entries, skipped, metadata = found(path := saved(LIFT))
    assert told(entries) == [
        ("s1", ["shoka"], "Noun", "It chops."),
        ("s2", ["shoka"], "Noun", "adze"),
        ("s3", ["zana"], None, "tool"),
    ]
    axe = entries[0]
    assert (axe.aliases, axe.examples) == ((Alias("-shoka", "variant"),), ("Leta shoka.",))
    assert (axe.relations, metadata.language) == ((Relation("hypernym", "s3"),), "sw")
    assert axe.extra["translations"] == {"en": {"words": ["axe"]}, "fr": {"words": ["hache"]}}
    kept = "lexical-unit/sw-fonipa", "example/translation/en", "trait:morph-type"
    assert [axe.extra[name] for name in kept] == ["ʃoka", "Bring an axe.", "stem"]
    assert skipped == {"deleted entry": 1, "<header> outside the entries": 1}
    assert found(path, language="fr")[0][0].gloss == "hache"


@pytest.mark.parametrize(("content", "record"), [(DCA, "conceptEntry"), (LIFT, "entry")], ids=["tbx", "lift"])
def test_what_nobody_foresaw_is_kept_or_counted_wherever_it_stands(saved, content, record):
    before = found(saved(content))[1]
    start, end = content.index(f"<{record} "), content.index(f"</{record}>")
    for at in (at + 1 for at in range(start, end) if content[at] == ">"):
        entries, skipped, _ = found(saved(f'{content[:at]}<odd a="QQ">ZZ</odd>{content[at:]}'))
        assert ("QQ" in str(entries) and "ZZ" in str(entries)) or skipped != before, content[:at]


def test_rdf_opens_no_other_file(saved):
    secret = saved("hidden", "secret.txt")
    content = RDF.replace("]>", f'<!ENTITY x SYSTEM "{secret.as_uri()}">]>').replace(
        "It chops.", "It &x;chops."
    )
    entries, skipped, _ = found(saved(content))
    assert (entries[0].gloss, skipped["entity defined outside the file"]) == ("It chops.", 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (RDF.replace("]>", f'<!ENTITY x "{"a" * 9_000}">]>').replace("It helps.", "&x;" * 500), "entities"),
        (TURTLE + "\n:a :b " + "[ :c " * 5_000, "nested too deep"),
        (TURTLE + "\n:a b:c :d .", "line 8: this is not valid Turtle.*not bound"),
        (TURTLE[:-30], "not valid Turtle"),
        ('{"@context": "context.json"}', "JSON-LD.*Turtle"),
    ],
    ids=["entities", "depth", "prefix", "cut", "json-ld"],
)
def test_bad_rdf_is_refused(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        found(saved(content))


def test_skos_names_its_extra(saved, monkeypatch):
    monkeypatch.setattr("lexicon.formats.terminology.skos.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"lexicon-db\[skos\]"):
        found(saved(TURTLE))
