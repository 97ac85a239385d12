"""A program: `download PREFIX SPEC...` installs conda-forge packages.

It prints the first package's version, or else the reason for failing.
"""

import asyncio
import os
import shutil
import signal
import sys
from collections.abc import Callable
from pathlib import Path

import rattler
from rattler.install import InstallerReporter

from lexicon.progress import track


class _Reporter(InstallerReporter):
    def __init__(self, advance: Callable[[int], object]) -> None:
        self._advance = advance

    def on_link_complete(self, index: int) -> None:
        self._advance(1)


async def _install(prefix: Path, specs: list[str]) -> str:
    cache = prefix / "downloads"
    client = rattler.Client([rattler.networking.RetryMiddleware(3)], timeout=900)
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    with track("Installing", len(records), " packages") as advance:
        await rattler.install(
            records,
            prefix,
            cache_dir=cache / "packages",
            client=client,
            show_progress=False,
            reporter=_Reporter(advance),  # type: ignore[abstract]  # the inherited methods do nothing
        )
    shutil.rmtree(cache)
    return next(str(record.version) for record in records if record.name.normalized == specs[0].split()[0])


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        report, code = asyncio.run(_install(Path(sys.argv[1]), sys.argv[2:])), 0
    except Exception as error:  # rattler's errors share no base class
        report, code = str(error), 1
    print(report, flush=True)
    os._exit(code)  # rattler's threads may still be calling into an interpreter that is shutting down
