"""Progress bars, on standard error and only where a person is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

instead: Callable[[int], object] | None = None
"""Set in a backend, where no bar is shown and each step is a chance to be cancelled."""


@contextmanager
def track(description: str, total: int | None = None, unit: str = "") -> Iterator[Callable[[int], object]]:
    """Show a bar for the length of the block, and give the function that advances it."""
    if instead:
        yield instead
        return
    if total == 1 or not ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
        yield lambda steps: None
        return
    from tqdm import tqdm

    scale = total is None or total >= 10_000
    layout = "{l_bar}{bar}| [{elapsed}<{remaining}]" if unit == "%" else None
    with tqdm(
        desc=description, total=total, leave=False, unit=unit, unit_scale=scale, bar_format=layout, delay=0.2
    ) as bar:
        yield bar.update
