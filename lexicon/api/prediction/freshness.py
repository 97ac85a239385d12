"""When a model that was fitted on a space is to be fitted again, and when it may no longer answer."""

from lexicon.api.models import Basis
from lexicon.store.read.catalog import Header, Space

_STALE_SHARE = 0.05
_FEW_CHANGES = 10


def state(header: Header, space: Space) -> Basis:
    size = space.senses or space.words
    return {"size": size, "senses": header.changes, "vectors": space.changes, "edition": space.edition}


def is_close(then: Basis, now: Basis) -> bool:
    """Whether too little has changed to matter: a twentieth, or in a small dictionary a few senses."""
    allowed = min(max(_STALE_SHARE * then["size"], _FEW_CHANGES), then["size"] / 2)
    return all(abs(now[count] - then.get(count, 0)) <= allowed for count in now)


def is_usable(then: Basis, now: Basis) -> bool:
    """Whether no import has changed the space's vectors, and edits have left most of them in place."""
    removed = (now["vectors"] - then["vectors"] - (now["size"] - then["size"])) / 2
    return bool(then.get("edition", 0) == now["edition"] and removed <= max(then["size"] / 2, _FEW_CHANGES))
