<LexicalResource><Lexicon><feat att="language" val="en"/>
<LexicalEntry id="e"><Lemma><feat att="writtenForm" val="cat"/></Lemma><WordForm><feat att="plural" val="cats"/></WordForm>
<Sense id="1" synset="s"><SenseRelation targets="e"/></Sense></LexicalEntry>
<Synset id="s"><Definition><feat att="text" val="a pet"/></Definition></Synset></Lexicon></LexicalResource>
