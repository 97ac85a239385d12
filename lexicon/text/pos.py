"""Parts of speech, under one name each."""

from functools import lru_cache

_TAGS = {
    "noun": "n n. nn nom commonnoun subst s. اسم",
    "verb": "v v. vb vb. vi vi. vt vt. v.i. v.t. verbe mainverb فعل",
    "adjective": "a a. s j adj adj. adjectif qualifieradjective صفة",
    "adverb": "r adv adv. adverbe generaladverb ظرف",
}
USUAL_PARTS = tuple(_TAGS)
_NAMES = {tag: name for name, tags in _TAGS.items() for tag in (name, *tags.split())}


@lru_cache
def part_of_speech(tag: str | None) -> str | None:
    """`noun`, `verb`, `adjective` or `adverb` where a tag means one of them, or else the tag itself."""
    tag = (tag or "").strip()
    return _NAMES.get(tag.lower().replace(". ", "."), tag) or None
