"""The file of all times. A run replaces the cells that it measures, and keeps the others."""

from collections import defaultdict
from statistics import median

from benchmarks.speed.corpora import SIZES
from benchmarks.speed.features import FEATURES

_HEAD = f"""# Every time and its memory

`python -m benchmarks.speed` writes this file, by [this method](../README.md#speed).
A cell has the median time, the slowest in brackets, and megabytes. A peer's cell adds its time over
Lexicon's: under 1 is a loss. An empty cell was not measured.

| Feature | Through | {" | ".join(SIZES)} |
|{"---|" * (2 + len(SIZES))}
"""


def cell(times, megabytes, ratio=None):
    slowest = f" ({_time(max(times))})" if len(times) > 1 else ""
    text = f"{_time(median(times))}{slowest} / {megabytes:,.0f}"
    return text if ratio is None else f"{text} **{_rounded(ratio)}×**"


def _time(took):
    return f"{_rounded(took)} s" if took >= 0.9995 else f"{_rounded(1000 * took)} ms"


def _rounded(number):
    return f"{float(f'{number:.2g}') if number < 100 else round(number):,g}"


def update(path, feature, size, measured):
    """`measured` has a cell for each way in which a feature was run on the dictionary of this size."""
    cells = _read(path)
    for by_size in cells[feature].values():
        by_size.pop(size, None)
    for way, text in measured.items():
        cells[feature][way][size] = text
    rows = []
    for name in (known.name for known in FEATURES):
        ways = {way: by_size for way, by_size in cells[name].items() if any(by_size.values())}
        for place, (way, by_size) in enumerate(ways.items()):
            rows.append(["" if place else name, way, *(by_size.get(column, "") for column in SIZES)])
    path.write_text(_HEAD + "".join(f"| {' | '.join(row)} |\n" for row in rows), encoding="utf-8")


def _read(path):
    """The cells, by feature, way and size."""
    cells, feature = defaultdict(lambda: defaultdict(dict)), None
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    for line in text.partition("---|\n")[2].splitlines():
        name, way, *texts = (part.strip() for part in line.split("|")[1:-1])
        feature = name or feature
        cells[feature][way] = dict(zip(SIZES, texts, strict=True))
    return cells
