"""Pretrained sentence encoders: the only room that loads one."""

from lexicon.cores import Locks, usable_cores
from lexicon.encoders.encoder import Encoder, Network
from lexicon.encoders.files import DEFAULT, canonical, locate

__all__ = ["DEFAULT", "Encoder", "canonical", "load"]

_locks = Locks()
_networks: dict[tuple[str, bool], Network] = {}


def load(name: str, *, download: bool = True, threads: int | None = None, quantised: bool = False) -> Encoder:
    """An encoder from the hub or from a folder, loaded once in a process.

    With `threads=1` it starts no thread. A `quantised` model, where there is one, is over twice as fast, but
    a text's vector then depends a little on the others in its batch.
    """
    key = canonical(name), quantised
    if key not in _networks:
        with _locks[key]:
            if key not in _networks:
                _networks[key] = _open(*key, download)
    return Encoder(key[0], _networks[key], threads or usable_cores())


def _open(name: str, quantised: bool, download: bool) -> Network:
    folder, graph = locate(name, quantised, download)
    if graph:
        from lexicon.encoders.onnx import OnnxNetwork

        return OnnxNetwork(folder, graph)
    from lexicon.encoders.transformer import TorchNetwork

    return TorchNetwork(folder)
