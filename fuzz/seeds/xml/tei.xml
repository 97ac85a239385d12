<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader xml:lang="en">
<availability><p>Free.</p></availability></teiHeader><text><body>
<entry xml:lang="en"><form type="lemma"><orth>foot</orth><form type="inflected"><orth>~s</orth></form></form><gramGrp><pos>n</pos></gramGrp>
<sense xml:id="f1"><usg>old</usg><def>a <hi>paw</hi></def><cit type="example"><quote>my <oRef/></quote></cit><xr><ref>leg</ref></xr></sense>
<sense><cit type="trans"><quote>pied</quote></cit></sense></entry>
</body></text></TEI>
