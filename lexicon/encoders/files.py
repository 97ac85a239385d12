"""Finding a model's files: in a folder, in the hub's cache, or on the hub."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import orjson

from lexicon.errors import EncoderError, InputError

DEFAULT = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REVISIONS = {
    DEFAULT: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
_GRAPHS = ("onnx/model.onnx", "model.onnx")
_QUANTISED_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_DECIDING = (
    "tokenizer.json",
    "vocab.txt",
    "config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
)
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_SMALL_FILE = re.compile(r"(\d+_\w+/)?[\w.-]+\.(json|txt|model)|\d+_\w+/model\.safetensors")
_ONNX_MODULES = {"Transformer", "Pooling", "Normalize"}
_WITHOUT = "`lexicon search --encoder none` works without one."


def canonical(name: str, may_look: bool = True) -> str:
    """The name by which a model is remembered: a folder's absolute path, or a full name on the hub.

    Unless it `may_look` at the file system, the result tells nothing of it.
    """
    if isinstance(name, str) and 0 < len(name) < 250 and "\0" not in name:
        if may_look and (folder := Path(name).expanduser()).is_dir():
            return str(folder.resolve())
        if Path(name).is_absolute():  # it may be there on another machine
            return str(Path(name))
        if _HUB_NAME.fullmatch(name):
            if name == DEFAULT.partition("/")[2]:
                return DEFAULT
            return name if "/" in name else f"sentence-transformers/{name}"
    raise InputError(f"The encoder {name!r:.80} is neither a folder nor a hub name such as {DEFAULT}.")


@dataclass(frozen=True)
class Files:
    """A model as it was found on disk."""

    folder: Path
    main: Path
    states: tuple[tuple[Path, int, int], ...]
    """Each file that decides a vector, with its size and the time of its last change."""

    @property
    def is_graph(self) -> bool:
        return self.main.suffix == ".onnx"

    def is_unchanged(self) -> bool:
        return self.states == _states(path for path, _, _ in self.states)


def locate(name: str, quantised: bool, download: bool) -> Files:
    """The model's main file is its ONNX graph if it can run as one, and else its weights."""
    graphs = _QUANTISED_GRAPHS + _GRAPHS if quantised else _GRAPHS
    if Path(name).is_absolute():
        folder, pointers = Path(name), []
        if not (main := _main_file(folder, graphs, _files_in(folder))):
            raise EncoderError(f"The folder {name} holds no ONNX or sentence-transformers model. {_WITHOUT}")
    else:
        folder, main = _cached(name, graphs) or _fetch(name, graphs, download)
        pointers = [folder.parent.parent / "refs" / "main"]
    if main in _WEIGHTS:
        _need_extra(name)
    paths = [
        *(folder / file for file in (main, f"{main}_data", *_DECIDING)),
        *_module_files(folder),
        *pointers,
    ]
    return Files(folder, folder / main, _states(paths))


def digest(files: Files) -> str:
    """The same for the same model on any machine."""
    whole = hashlib.sha256()
    for path, size, _ in files.states:
        if size >= 0 and path.is_relative_to(files.folder):
            whole.update(_sha256(path).encode())
    return whole.hexdigest()[:32]


def _sha256(path: Path) -> str:
    blob = path.resolve()
    if (
        blob.parent.name == "blobs" and len(blob.name) == 64
    ):  # the hub's cache names a large file by its digest
        return blob.name
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _states(paths: Iterable[Path]) -> tuple[tuple[Path, int, int], ...]:
    def state(path: Path) -> tuple[Path, int, int]:
        try:
            found = path.stat()
        except OSError:
            return path, -1, 0
        return path, found.st_size, max(found.st_ctime_ns, found.st_mtime_ns)

    return tuple(map(state, paths))


def _module_files(folder: Path) -> list[Path]:
    modules = {"1_Pooling", *(module["path"] for module in settings(folder / "modules.json"))} - {""}
    return [folder / module / file for module in sorted(modules) for file in ("config.json", *_WEIGHTS)]


def pooling(folder: Path) -> Any:
    modules = settings(folder / "modules.json")
    path = next((module["path"] for module in modules if module["type"].endswith(".Pooling")), "1_Pooling")
    return settings(folder / path / "config.json")


def settings(path: Path) -> Any:
    """What a JSON file of a model says; nothing where the model has no such file."""
    try:
        return orjson.loads(path.read_bytes()) if path.is_file() else {}
    except orjson.JSONDecodeError as error:
        raise EncoderError(f"{path} is damaged: {error}. Delete it, or choose another encoder.") from None


def _files_in(folder: Path) -> set[str]:
    names = (*_QUANTISED_GRAPHS, *_GRAPHS, *_WEIGHTS, "tokenizer.json")
    return {name for name in names if (folder / name).is_file()}


def _main_file(folder: Path, graphs: tuple[str, ...], files: Collection[str]) -> str | None:
    """A graph where pooling is all that follows it, and else the weights."""
    modules = [module["type"] for module in settings(folder / "modules.json")]
    if foreign := [module for module in modules if not module.startswith("sentence_transformers.")]:
        raise EncoderError(f"The encoder brings code of its own, {foreign[0]}, which Lexicon never runs.")
    runs = "tokenizer.json" in files and _ONNX_MODULES.issuperset(m.rpartition(".")[2] for m in modules)
    return next((name for name in (*(graphs if runs else ()), *_WEIGHTS) if name in files), None)


def _cached(name: str, graphs: tuple[str, ...]) -> tuple[Path, str] | None:
    # Importing the hub's client would add a quarter of a second to each command.
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "models--" + name.replace("/", "--"))
    if name not in _REVISIONS and not (reference := repository / "refs" / "main").is_file():
        return None
    folder = repository / "snapshots" / (_REVISIONS.get(name) or reference.read_text().strip())
    main = _main_file(folder, graphs, _files_in(folder))
    return (folder, main) if main else None


def _fetch(name: str, graphs: tuple[str, ...], download: bool) -> tuple[Path, str]:
    if not download:
        raise EncoderError(
            f"The encoder {name} is not on this machine,"
            " and SQL functions and the web server download nothing."
            f" Run `lexicon fit` on this machine, as the user that the server runs as. {_WITHOUT}"
        )
    from huggingface_hub import hf_hub_download, list_repo_files

    files = _from_hub(name, list_repo_files)
    folder = Path(_from_hub(name, hf_hub_download, "config.json")).parent
    for file in filter(_SMALL_FILE.fullmatch, files):
        _from_hub(name, hf_hub_download, file)
    if not (main := _main_file(folder, graphs, files)):
        raise EncoderError(f"{name} holds no ONNX or sentence-transformers model. {_WITHOUT}")
    if main in _WEIGHTS:
        _need_extra(name)
    # The main file comes last, so a model that has it is whole. Search will want the quantised graph.
    wanted = dict.fromkeys([*_QUANTISED_GRAPHS * (main in _GRAPHS), f"{main}_data", main])
    for file in (file for file in wanted if file in files):
        _from_hub(name, hf_hub_download, file)
    return folder, main


def _from_hub(name: str, request: Callable[..., Any], *arguments: str) -> Any:
    try:
        return request(name, *arguments, revision=_REVISIONS.get(name))
    except Exception as error:  # the client lets through the errors of whichever HTTP library it is on
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise EncoderError(
            f"The encoder {name} could not be downloaded: {cause}. Check the name and the network. {_WITHOUT}"
        ) from error


def _need_extra(name: str) -> None:
    if not find_spec("sentence_transformers"):
        raise EncoderError(
            f"The encoder {name} has no ONNX graph, so it needs an extra. Run"
            " `pip install sentence-transformers`."
        )
