"""What a model was trained to read before a query, and before a document."""

import re
from pathlib import Path
from typing import NamedTuple

from lexicon.encoders.files import pooling, settings


class Prompts(NamedTuple):
    query: str = ""
    document: str = ""
    are_pooled: bool = True
    """Whether a prompt's own tokens count in a text's vector."""


# These families state their prompts only in their model cards.
_SEARCHING = "Represent this sentence for searching relevant passages: "
_FAMILIES = {
    r"\be5-(small|base|large)\b(?!-instruct)": ("query: ", "passage: "),
    r"\bbge-(small|base|large)-en\b": (_SEARCHING, ""),
    r"\bnomic-embed-text\b": ("search_query: ", "search_document: "),
}


def prompts_of(name: str, folder: Path) -> Prompts:
    """From the model's settings, as sentence-transformers reads them; else by its name or card's title."""
    chosen = settings(folder / "config_sentence_transformers.json")
    listed = chosen.get("prompts") or {}
    default = listed.get(chosen.get("default_prompt_name")) or ""
    document = next(filter(None, map(listed.get, ("document", "passage", "corpus"))), default)
    pair = listed.get("query") or default, document
    if not any(pair):
        card = (folder / "README.md").read_bytes() if (folder / "README.md").is_file() else b""
        names = " ".join([name, *(t.decode(errors="replace") for t in re.findall(rb"(?m)^# .*", card)[:1])])
        pair = next((found for family, found in _FAMILIES.items() if re.search(family, names.lower())), pair)
    return Prompts(*pair, pooling(folder).get("include_prompt", True))
