<?xml version="1.0" encoding="UTF-8"?>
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
</LexicalResource>