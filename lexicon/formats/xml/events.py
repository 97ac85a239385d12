"""The tags of an XML file, within the limits. Neither a DTD nor an external entity is ever opened."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from xml.parsers import expat

from lexicon.checks import MAX_DEPTH, MAX_RECORD_BYTES, NOT_UTF8, TOO_LONG, refusal
from lexicon.errors import InputError
from lexicon.formats.files.sources import Source
from lexicon.formats.files.streams import CUT_SHORT
from lexicon.records import Skipped

_BLOCK_BYTES = 1 << 14  # so that what a block gives is used while it is in the processor's cache
_LARGEST_BLOCK = 1 << 20
_ABOUT_XML = ("xmlns", "xsi:")


class XmlFile:
    """Calls a reader's handlers. They count the depth, and set `pending` to 0 where a record starts.

    `left_out` counts by reason what is not stored.
    """

    def __init__(
        self, source: Source, start: Callable[[str, dict[str, str]], None], end: Callable[[str], None]
    ) -> None:
        self._source = source
        self.parser = parser = expat.ParserCreate("utf-8" if source.options.encoding else None)
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.ExternalEntityRefHandler = parser.SkippedEntityHandler = self._skip_entity
        self.left_out: Counter[str] = Counter()
        self.pending = 0

    def blocks(self) -> Iterator[list[Skipped]]:
        """Parse a block at each step, and give what it left out."""
        block = self._source.stream.read(_BLOCK_BYTES).lstrip() or b" "
        while True:
            self.pending += len(block)
            try:
                self.parser.Parse(block, not block)
            except expat.ExpatError as error:
                raise refusal(self.place(), _cause(error, block)) from None
            except (LookupError, ValueError) as error:
                if type(error) not in (LookupError, ValueError):
                    raise
                raise refusal(self._source.name, NOT_UTF8) from None  # an encoding that expat lacks
            if self.pending > MAX_RECORD_BYTES:
                raise refusal(self.place(), TOO_LONG)
            yield [Skipped(*counted) for counted in self.left_out.items()]
            self.left_out.clear()
            if not block:
                return
            # Older expats scan an unfinished token again with each block.
            block = self._source.stream.read(min(max(_BLOCK_BYTES, self.pending), _LARGEST_BLOCK))

    def place(self) -> str:
        return f"{self._source.name}, line {self.parser.CurrentLineNumber}"

    def too_deep(self) -> InputError:
        return refusal(self.place(), f"elements are nested more than {MAX_DEPTH} deep")

    def skip_element(self, tag: str) -> None:
        self.left_out[f"<{tag:.40}> outside the entries"] += 1

    def skip_attributes(self, tag: str, attributes: dict[str, str], used: Collection[str] = ()) -> None:
        for name, value in unprefixed(attributes).items():
            if value and name not in used:
                self.left_out[f"attribute of <{tag}>"] += 1

    def skip_text(self, text: str) -> None:
        if text.strip():
            self.left_out["text outside the entries"] += 1

    def _skip_entity(self, *names: object) -> int:
        self.left_out["entity defined outside the file"] += 1
        return 1


def unprefixed(attributes: dict[str, str]) -> dict[str, str]:
    """`xml:lang` becomes `lang`, unless that name is taken. Declarations of namespaces and schemas go."""
    if (names := _plain_names(tuple(attributes))) is None:
        return attributes
    return {plain: attributes[name] for plain, name in names.items()}


@lru_cache(1024)
def _plain_names(names: tuple[str, ...]) -> dict[str, str] | None:
    """None if they are plain already."""
    plain: dict[str, str] = {}
    taken = set(names)
    for name in names:
        if not name.startswith(_ABOUT_XML):
            short = name.rpartition(":")[2]
            plain[name if short in taken or short in plain else short] = name
    return None if tuple(plain) == names else plain


def _cause(error: expat.ExpatError, block: bytes) -> str:
    if not block:
        return CUT_SHORT
    if "encoding" in str(error) or "\ufffd" in block.decode(errors="replace")[3:-3]:
        return NOT_UTF8
    return f"this is not valid XML ({expat.ErrorString(error.code)}, at column {error.offset + 1})"
