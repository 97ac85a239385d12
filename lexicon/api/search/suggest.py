"""The words that are spelled like a word."""

import shlex

from lexicon.api.cache import Slot
from lexicon.api.handle import Handle
from lexicon.checks import check_count, check_word
from lexicon.errors import NotFoundError
from lexicon.records import Arrays
from lexicon.search import spelling
from lexicon.search.filters import identity
from lexicon.store.connection.executor import key_array
from lexicon.store.mapped import mapped
from lexicon.store.read.query import Snapshot
from lexicon.text.spelling import normalized

_SPELLINGS = 500


def unknown(handle: Handle, snapshot: Snapshot, word: str) -> NotFoundError:
    near = _spellings(handle, snapshot, word, 5)
    remedy = (
        f"Did you mean: {', '.join(near)}?" if near else f"Try `lexicon search {shlex.quote(word[:80])}`."
    )
    return NotFoundError(f"The dictionary {snapshot.header.name!r} has no word {word[:80]!r}. {remedy}")


def suggest(handle: Handle, word: str, n: int) -> list[str]:
    check_word(word)
    n = check_count(n)
    with handle.snapshot() as snapshot:
        return _spellings(handle, snapshot, word, n)


def _spellings(handle: Handle, snapshot: Snapshot, word: str, n: int) -> list[str]:
    """By edits; then by having the same letters, and the same first one; then by commonness."""
    key, run, dictionary = normalized(word), snapshot.executor.run, snapshot.header.number
    if not 0 < len(key) <= spelling.LONGEST:
        return []
    revision = snapshot.header.revision

    def read() -> Arrays:
        return spelling.key_table(run("key_lines", dictionary, 2 * spelling.LONGEST)[0][0])

    version = f"{spelling.FORMAT} {revision}"
    table = handle.cache.get(
        Slot[Arrays]("keys"), revision, lambda: mapped(handle.name, "keys", version, read)
    )
    edits = spelling.near_in(table, key)
    rows = run("words_of_keys", dictionary, key_array(list(edits)[: max(n, _SPELLINGS)]))
    rows.sort(key=lambda r: (edits[r[0]], set(r[0]) != set(key), r[0][0] != key[0], -r[2], -r[3], r[1]))
    words: dict[str, str] = {}
    for _, form, *_ in rows:
        words.setdefault(identity(form), form)
    return list(words.values())[:n]
