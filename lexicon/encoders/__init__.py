"""Pretrained sentence encoders: the only room that loads one."""

from dataclasses import dataclass
from functools import cached_property

from lexicon.cores import Locks, usable_cores
from lexicon.encoders.encoder import Encoder, Network
from lexicon.encoders.files import DEFAULT, MULTILINGUAL, Files, canonical, digest, locate
from lexicon.encoders.prompts import Prompts, prompts_of

__all__ = ["DEFAULT", "MULTILINGUAL", "Encoder", "canonical", "fingerprint", "load"]


@dataclass
class _Model:
    files: Files
    prompts: Prompts
    network: Network | None = None

    @cached_property
    def fingerprint(self) -> str:
        return f"{digest(self.files)} {self.prompts.query}{self.prompts.document}".strip()


_locks = Locks()
_models: dict[tuple[str, bool], _Model] = {}


def fingerprint(name: str, *, download: bool = True, quantised: bool = False) -> str:
    """Vectors may be compared only if their encoders have the same one. This does not load the model."""
    return _model(canonical(name), quantised, download).fingerprint


def load(name: str, *, download: bool = True, threads: int | None = None, quantised: bool = False) -> Encoder:
    """An encoder from the hub or from a folder, loaded once in a process, and again if its files change.

    With `threads=1` it starts no thread. A `quantised` model, where there is one, is over twice as fast, but
    a text's vector then depends a little on the others in its batch.
    """
    model = _model(name := canonical(name), quantised, download)
    with _locks[name, quantised]:
        model.network = model.network or _open(model.files)
    return Encoder(name, model.fingerprint, model.network, model.prompts, threads or usable_cores())


def _model(name: str, quantised: bool, download: bool) -> _Model:
    with _locks[key := (name, quantised)]:
        if key not in _models or not _models[key].files.is_unchanged():
            files = locate(name, quantised, download)
            _models[key] = _Model(files, prompts_of(name, files.folder))
        return _models[key]


def _open(files: Files) -> Network:
    if files.is_graph:
        from lexicon.encoders.onnx import OnnxNetwork

        return OnnxNetwork(files.folder, files.main)
    from lexicon.encoders.transformer import TorchNetwork

    return TorchNetwork(files.folder)
