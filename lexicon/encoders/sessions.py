"""Opening a model in ONNX Runtime. One that comes as weights is converted first, and the result is kept."""

import os
import secrets
import shutil
import tempfile
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from lexicon.encoders.files import Files, digest, settings

_GRAPH_FILE = "model.onnx"
_ABANDONED = 3_600  # seconds after which a draft is taken for that of a process that was killed


def open_session(files: Files, threads: int = 1) -> Any:
    """With one thread, a session starts none and works in its caller's."""
    if not files.family:
        return _session(files.main, threads)
    from huggingface_hub.constants import HF_ASSETS_CACHE

    kept = Path(HF_ASSETS_CACHE, "lexicon", f"{digest(files)}-{files.form}")
    with suppress(Exception):  # whatever is missing or cut is made again
        return _session(kept / _GRAPH_FILE, threads)
    with suppress(OSError):
        _keep(files, kept)
        return _session(kept / _GRAPH_FILE, threads)
    # The cache is full, or not this user's to write.
    with tempfile.TemporaryDirectory(prefix="lexicon-", ignore_cleanup_errors=True) as folder:
        _convert(files, Path(folder))
        return _session(Path(folder, _GRAPH_FILE), threads)


def _session(graph: Path, threads: int) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or the import starts a thread that reports home
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _keep(files: Files, kept: Path) -> None:
    """Processes that convert at once write the same bytes, and each file appears whole, the graph last."""
    for old in kept.parent.glob("*/*.part"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _ABANDONED:
                shutil.rmtree(old)
    draft = kept / f"{secrets.token_hex(4)}.part"
    draft.mkdir(parents=True)
    try:
        for path in _convert(files, draft):
            path.replace(kept / path.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _convert(files: Files, folder: Path) -> list[Path]:
    from lexicon.encoders.graphs.builder import WEIGHTS_FILE, Graph

    build = import_module(f"lexicon.encoders.graphs.{files.family}").build
    paths = [folder / WEIGHTS_FILE, folder / _GRAPH_FILE]
    with paths[0].open("wb") as weights, paths[1].open("wb") as graph:
        config = settings(files.folder / "config.json")
        graph.write(build(Graph(weights, files.is_quantised), str(files.main), config).SerializeToString())
        for file in weights, graph:
            file.flush()
            os.fsync(file.fileno())
    return paths
