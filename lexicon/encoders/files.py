"""Finding a model's files: in a folder, in the hub's cache, or on the hub."""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import orjson

from lexicon.encoders import hub
from lexicon.encoders.graphs.families import BERT, FORMATS, LLAMA, family_of
from lexicon.errors import EncoderError, InputError

DEFAULT = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_REVISIONS = {
    DEFAULT: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    LANGUAGE_MODEL: "a10cc1512eabd3dde888204e902eca88bddb4951",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
}
_GRAPHS = ("onnx/model.onnx", "model.onnx")
_QUANTISED_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx")
_SAFETENSORS = "model.safetensors"
_WEIGHTS = (_SAFETENSORS, "pytorch_model.bin")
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
    family: str | None
    """Of a model whose graph is made from its weights."""
    is_quantised: bool

    @property
    def form(self) -> str:
        """How such a graph is made."""
        return f"{'int8' if self.is_quantised else 'float'}.{FORMATS[self.family]}" if self.family else ""

    @property
    def is_graph(self) -> bool:
        return self.main.suffix == ".onnx"

    def is_unchanged(self) -> bool:
        return self.states == _states(path for path, _, _ in self.states)


def locate(name: str, quantised: bool, download: bool) -> Files:
    """The model's main file is its ONNX graph if it can run as one, and else its weights."""
    graphs: tuple[str, ...] = _QUANTISED_GRAPHS + _GRAPHS if quantised else _GRAPHS
    if name == MULTILINGUAL:  # its own graph is not quantised, and not every mirror has it
        graphs = ()
    if Path(name).is_absolute():
        folder, pointers = Path(name), []
        if not (main := _main_file(folder, graphs, _files_in(folder))):
            raise EncoderError(f"The folder {name} holds no ONNX graph and no weights.")
    else:
        folder, main = _cached(name, graphs) or _fetch(name, graphs, download)
        pointers = [folder.parent.parent / "refs" / "main"]
    family = _family(name, folder, main, _files_in(folder))
    paths = [
        *(folder / file for file in (main, f"{main}_data", *_DECIDING)),
        *_module_files(folder),
        *pointers,
    ]
    is_quantised = family == LLAMA or (quantised if family else main in _QUANTISED_GRAPHS)
    return Files(folder, folder / main, _states(paths), family, is_quantised)


@lru_cache(16)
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
    runs = _needs_only_pooling(folder, files) and not _is_causal(folder)
    return next((name for name in (*(graphs if runs else ()), *_WEIGHTS) if name in files), None)


def _needs_only_pooling(folder: Path, files: Collection[str]) -> bool:
    modules = [module["type"] for module in settings(folder / "modules.json")]
    if foreign := [module for module in modules if not module.startswith("sentence_transformers.")]:
        raise EncoderError(f"The encoder brings code of its own, {foreign[0]}, which Lexicon never runs.")
    return "tokenizer.json" in files and _ONNX_MODULES.issuperset(m.rpartition(".")[2] for m in modules)


def _is_causal(folder: Path) -> bool:
    """A causal model that was made into a sentence encoder is one no longer."""
    kinds = settings(folder / "config.json").get("architectures") or ()
    is_causal = any(kind.endswith(("ForCausalLM", "LMHeadModel")) for kind in kinds)
    return is_causal and not (folder / "modules.json").is_file()


def _family(name: str, folder: Path, main: str, files: Collection[str]) -> str | None:
    """None for a graph, and for weights that torch must run."""
    if main not in _WEIGHTS:
        return None
    can_convert = main == _SAFETENSORS and _needs_only_pooling(folder, files)
    family = family_of(settings(folder / "config.json")) if can_convert else None
    if family == (LLAMA if _is_causal(folder) else BERT):
        return family
    if _is_causal(folder):
        raise EncoderError(
            f"The language model {name} is not of a kind that Lexicon runs: Llama or Qwen2 without scaled"
            f" positions, in one file {_SAFETENSORS}, such as {LANGUAGE_MODEL}."
        )
    if not find_spec("sentence_transformers"):
        raise EncoderError(
            f"The encoder {name} has no ONNX graph and is not a plain BERT or RoBERTa, so it needs an extra."
            " Run `pip install sentence-transformers`."
        )
    return None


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
            f"The model {name} is not on this machine, and SQL functions and the web server download nothing."
            " Run `lexicon fit` on this machine, as the user that the server runs as."
        )
    revision = _REVISIONS.get(name)
    files = hub.list_files(name, revision)
    folder = hub.download(name, revision, "config.json").parent
    if "modules.json" in files:
        hub.download(name, revision, "modules.json")
    if not (main := _main_file(folder, graphs, files)):
        raise EncoderError(f"{name} holds no ONNX graph, and no weights in one file.")
    _family(name, folder, main, files)  # what cannot be run is refused before it is downloaded
    # The main file comes last, so a model that has it is whole. Search will want the quantised graph.
    large = [*_QUANTISED_GRAPHS * (main in _GRAPHS), f"{main}_data", main]
    wanted = [file for file in [*filter(_SMALL_FILE.fullmatch, files), *large] if file in files]
    missing = [file for file in wanted if not (folder / file).is_file()]
    hub.announce(name, revision, missing)
    for file in missing:
        hub.download(name, revision, file)
    return folder, main
