"""The text of a file that has to be held whole."""

from lexicon.checks import NOT_UTF8, refusal
from lexicon.formats.files.sources import Source


def document(source: Source, limit: int) -> str:
    if len(content := source.stream.read(limit + 1)) > limit:
        raise refusal(source.name, f"the file is over the limit of {limit:,} bytes for its format. Split it")
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise refusal(f"{source.name}, line {line}", NOT_UTF8) from None
