"""Pretrained models, both sentence encoders and causal language models: the only room that loads one."""

from dataclasses import dataclass
from functools import cached_property

from lexicon.cores import Locks, usable_cores
from lexicon.encoders.causal import CausalNetwork, LanguageModel, Reading
from lexicon.encoders.encoder import Encoder, Network, TokenVectors
from lexicon.encoders.files import DEFAULT, LANGUAGE_MODEL, MULTILINGUAL, Files, canonical, digest, locate
from lexicon.encoders.glosses import read_glosses
from lexicon.encoders.graphs.families import LLAMA
from lexicon.encoders.prompts import Prompts, prompts_of
from lexicon.errors import EncoderError

__all__ = [
    "DEFAULT",
    "LANGUAGE_MODEL",
    "MULTILINGUAL",
    "Encoder",
    "LanguageModel",
    "Reading",
    "TokenVectors",
    "canonical",
    "fingerprint",
    "is_causal",
    "load",
    "load_language_model",
    "read_glosses",
]


@dataclass
class _Model:
    files: Files
    prompts: Prompts
    network: Network | None = None
    causal: CausalNetwork | None = None

    @cached_property
    def fingerprint(self) -> str:
        form = f"-{self.files.form}" if self.files.family and self.files.is_quantised else ""
        return f"{digest(self.files)}{form} {self.prompts.query}{self.prompts.document}".strip()


_locks = Locks()
_models: dict[tuple[str, bool], _Model] = {}


def fingerprint(name: str, *, download: bool = True, quantised: bool = False) -> str:
    """Vectors may be compared only if their encoders have the same one. This does not load the model."""
    return _model(canonical(name), quantised, download).fingerprint


def is_causal(name: str, *, download: bool = True) -> bool:
    return _model(canonical(name), False, download).files.family == LLAMA


def load(name: str, *, download: bool = True, threads: int | None = None, quantised: bool = False) -> Encoder:
    """An encoder from the hub or from a folder, loaded once in a process, and again if its files change.

    With `threads=1` it starts no thread. A `quantised` model, where there is one, is about twice as fast.
    """
    try:
        model = _model(name := canonical(name), quantised, download)
    except EncoderError as error:
        raise EncoderError(f"{error.message} `lexicon search --encoder none` works without one.") from error
    if model.files.family == LLAMA:
        raise EncoderError(f"{name} is a language model. This needs a sentence encoder, such as {DEFAULT}.")
    with _locks[name, quantised]:
        model.network = model.network or _open(model.files)
    return Encoder(name, model.fingerprint, model.network, model.prompts, threads or usable_cores())


def load_language_model(name: str, *, download: bool = True, threads: int | None = None) -> LanguageModel:
    """Likewise, and always quantised."""
    model = _model(name := canonical(name), True, download)
    if model.files.family != LLAMA:
        raise EncoderError(f"{name} is not a causal language model, such as {LANGUAGE_MODEL}.")
    with _locks[name, True]:
        model.causal = model.causal or CausalNetwork(model.files)
    return LanguageModel(name, model.fingerprint, model.causal, threads or usable_cores())


def _model(name: str, quantised: bool, download: bool) -> _Model:
    with _locks[key := (name, quantised)]:
        if key not in _models or not _models[key].files.is_unchanged():
            files = locate(name, quantised, download)
            _models[key] = _Model(files, prompts_of(name, files.folder))
        return _models[key]


def _open(files: Files) -> Network:
    if files.is_graph or files.family:
        from lexicon.encoders.onnx import OnnxNetwork

        return OnnxNetwork(files)
    from lexicon.encoders.transformer import TorchNetwork

    return TorchNetwork(files.folder)
