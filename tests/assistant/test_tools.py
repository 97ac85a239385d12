"""`lexicon mcp`, as the SDK's own client sees it."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

GLOSSARY = """\
Term,Definition,Owner,Status
Invoice,A bill for goods that were delivered,Finance,Deprecated
Covenant,A promise in a loan agreement that limits the borrower,Legal,Approved
Credit note,A document that cancels a bill,Finance,Approved
"""
INVOICE = {"Owner": "Finance", "Status": "Deprecated"}


def test_an_assistant_gets_senses_with_their_columns_and_is_told_when_nothing_fits(
    db, url, dictionary, tmp_path
):
    (sheet := tmp_path / "terms.csv").write_text(GLOSSARY)
    terms = db.import_file(sheet, lang="en")
    dictionary([{"word": "owl", "gloss": "a bird that hoots at night"}], name="birds")
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "lexicon", "mcp", f"--db={url}"], env=dict(os.environ)
    )

    async def converse():
        async with Client(command) as client:

            async def ask(name, **arguments):
                result = await client.call_tool(name, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            tools = {tool.name: tool.annotations.read_only_hint for tool in (await client.list_tools()).tools}
            assert tools == dict.fromkeys(["search", "lookup", "annotate", "similar", "dictionaries"], True)
            assert [row["name"] for row in (await ask("dictionaries"))["results"]] == ["birds", "terms"]

            [sense] = (await ask("lookup", word="invoices"))["results"]
            assert (sense["word"], sense["dictionary"], sense["extra"]) == ("Invoice", "terms", INVOICE)
            missing = await ask("lookup", word="invoise")
            assert not missing["found"] and missing["note"].endswith("like it: Invoice.")
            assert "not asked: birds." in (await ask("lookup", word="owl", dictionary="terms"))["note"]

            part = await ask("lookup", word="note")
            assert not part["found"] and [row["word"] for row in part["weak"]] == ["Credit note"]

            best = (await ask("search", text="a bill for delivered goods"))["results"][0]
            assert (best["word"], best["dictionary"], best["extra"]) == ("Invoice", "terms", INVOICE)
            nothing = await ask("search", text="recipe for chocolate cake", dictionary="terms")
            assert not nothing["found"] and not nothing["results"] and "Nothing fits" in nothing["note"]

            filtered = await ask("search", text="a bill", dictionary="terms", pos="noun")
            assert not filtered["found"] and "Leave out `pos`" in filtered["note"]

            near = (await ask("similar", word="credit note", dictionary="terms", n=1))["results"]
            assert [(row["word"], row["extra"]) for row in near] == [("Invoice", INVOICE)]

            unknown = await ask("similar", word="invoise", dictionary="terms")
            assert not unknown["found"] and "Invoice" in unknown["note"]

            text = "Pay the invoices. An invoice is a bill."
            [mention, again] = (await ask("annotate", text=text, dictionary="terms"))["results"]
            assert again["id"] == mention["id"] and mention.keys() - again.keys() == {"gloss", "extra"}
            assert (mention["start"], mention["text"], mention["extra"]) == (8, "invoices", INVOICE)
            assert not (await ask("annotate", text="Good morning.", dictionary="terms"))["found"]

            assert "birds, terms" in await ask("similar", word="owl")
            assert "no dictionary 'fish'" in await ask("lookup", word="cod", dictionary="fish")

    asyncio.run(converse())
    assert len(terms.log()) == 1
