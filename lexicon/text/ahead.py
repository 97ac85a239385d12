"""The ways to reach a large import's headwords, worked out on another core while its files are read.

That takes a second Python process, which runs this module. It only saves time: whatever it does not answer,
because it is not worth starting or has failed, the import works out for itself.
"""

import marshal
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path

from lexicon.cores import in_bulk, usable_cores
from lexicon.records import Entry
from lexicon.text.aliases import Cited, Known, ways_to
from lexicon.text.languages import language
from lexicon.text.pos import part_of_speech

_WORTH_A_PROCESS = 1_000  # words in one request
_Asked = dict[Cited, Future[dict[Cited, bytes]]]
"""Each word's ways stay packed until they are used, which takes a third of the memory."""


class Ahead:
    """End with `close`."""

    def __init__(self) -> None:
        # Inside another program, `sys.executable` may be that program.
        self._may_start = usable_cores() > 1 and Path(sys.executable or "").name.lower().startswith("python")
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = ThreadPoolExecutor(1, "lexicon-ahead")
        self._foreseen: dict[str, _Asked] = {}

    def foresee(self, words: Iterable[tuple[str, str | None]], code: str) -> None:
        """Start on some headwords whose senses are still to come."""
        cited = [(word, part_of_speech(pos)) for word, pos in words]
        self._foreseen.setdefault(code, {}).update(self._ask(cited, code))

    def along(self, batches: Iterable[list[Entry]], code: str) -> Iterator[tuple[list[Entry], Known]]:
        """Each batch with the ways to its headwords. Meanwhile, work on the next has begun."""
        foreseen = self._foreseen.get(code, {})
        cited = ((batch, _headwords(batch)) for batch in chain(batches, [[]]))
        # Nothing could be done while waiting for the first.
        asked = (
            (batch, words, self._ask(words if at else [], code)) for at, (batch, words) in enumerate(cited)
        )
        for (batch, words, own), _ in pairwise(asked):
            answers = ((word, own.get(word) or foreseen.get(word)) for word in words)
            packed = ((word, answer.result().get(word)) for word, answer in answers if answer)
            yield batch, {word: marshal.loads(ways) for word, ways in packed if ways}

    def close(self) -> None:
        if self._process:
            self._process.kill()
        self._thread.shutdown(cancel_futures=True)
        if self._process:
            with suppress(OSError), self._process:  # closes its pipes, and waits for it
                pass

    def _ask(self, words: Sequence[Cited], code: str) -> _Asked:
        foreseen = self._foreseen.get(code, {})
        new = [word for word in words if word not in foreseen]
        if self._may_start and len(new) >= _WORTH_A_PROCESS:
            self._may_start, self._process = False, _started()
        if not (self._process and new):
            return {}
        return dict.fromkeys(new, self._thread.submit(_exchange, self._process, new, code))


def _headwords(batch: list[Entry]) -> list[Cited]:
    return list({(h.word, part_of_speech(entry.pos)): None for entry in batch for h in entry.headwords})


def _started() -> "subprocess.Popen[bytes] | None":
    """It finds the modules that this process does, and ends when its input does."""
    with suppress(OSError):
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
    return None


def _exchange(process: "subprocess.Popen[bytes]", words: list[Cited], code: str) -> dict[Cited, bytes]:
    assert process.stdin and process.stdout
    try:
        pickle.dump((words, code), process.stdin)
        process.stdin.flush()
        return dict(zip(words, pickle.load(process.stdout), strict=True))
    except Exception:
        process.kill()
        return {}


def _answer() -> None:
    with in_bulk(), suppress(EOFError):
        while True:
            words, code = pickle.load(sys.stdin.buffer)
            rules = language(code)
            pickle.dump([marshal.dumps(ways_to(word, pos, rules)) for word, pos in words], sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _answer()
