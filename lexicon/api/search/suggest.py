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
from lexicon.text.languages import language_of_word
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
    article = language_of_word(word, snapshot.header.language).article
    bare = key.removeprefix(article) or key
    orders: dict[str, tuple[int, bool, bool]] = {}
    for typed in {key, bare, article + bare}:  # a noun may be cited with its article or without
        for near, edits in spelling.near_in(table, typed).items():
            if typed == key or edits <= spelling.most_edits(bare):
                order = edits, set(near) != set(typed), near.removeprefix(article)[:1] != bare[0]
                orders[near] = min(order, orders.get(near, order))
    nearest = sorted(orders, key=lambda near: (orders[near], near))[: max(n, _SPELLINGS)]
    rows = run("words_of_keys", dictionary, key_array(nearest))
    rows.sort(key=lambda r: (orders[r[0]], -r[2], -r[3], r[1]))
    words: dict[str, str] = {}
    for _, form, *_ in rows:
        words.setdefault(identity(form), form)
    return list(words.values())[:n]
