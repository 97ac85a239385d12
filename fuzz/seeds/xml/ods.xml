<d xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><t:table t:name="a"><t:table-row><t:c><p>word</p></t:c><t:c><p>gloss</p></t:c></t:table-row>
<t:table-row t:number-rows-repeated="2"><t:c t:number-columns-repeated="2" t:number-rows-spanned="2"><p>a<s/><a>b</a></p></t:c></t:table-row></t:table></d>
