"""When a model that was fitted on a space is to be fitted again, and when it may no longer answer."""

from enum import Enum, auto

from lexicon.api.models import Basis
from lexicon.store.read.catalog import FROM_SOURCE, Header, Space

_STALE_SHARE = 0.05
_FEW_CHANGES = 10


class Refit(Enum):
    """What makes a caller fit a stored model again."""

    AFTER_MANY_EDITS = auto()
    AFTER_ANY_EDIT = auto()
    """For scores and submissions, which must follow from the dictionary as it is now."""
    ALWAYS = auto()

    def spares(self, then: Basis, now: Basis) -> bool:
        """Whether the model will do. Many edits are a twentieth, or in a small dictionary a few senses."""
        few = min(max(_STALE_SHARE * then["size"], _FEW_CHANGES), then["size"] / 2)
        allowed = few if self is Refit.AFTER_MANY_EDITS else 0
        return all(abs(now[count] - then.get(count, 0)) <= allowed for count in now)


def state(header: Header, space: Space) -> Basis:
    size = space.senses or space.words
    return {"size": size, "senses": header.changes, "vectors": space.changes, "edition": space.edition}


def is_usable(then: Basis, now: Basis) -> bool:
    """Whether no import has changed the space's vectors, and edits have left most of them in place."""
    is_kept = _removed(then, now) <= max(then["size"] / 2, _FEW_CHANGES)
    return bool(then.get("edition", 0) == now["edition"] and is_kept)


def caveat(space: Space, then: Basis, now: Basis) -> str | None:
    """A task's vectors are its answers, and a model still gives those of senses that were held out since."""
    if space.origin != FROM_SOURCE or _removed(then, now) < 1:
        return None
    return f"The model for {space.name!r} may remember senses that were removed since it was fitted."


def _removed(then: Basis, now: Basis) -> float:
    return float(now["vectors"] - then["vectors"] - (now["size"] - then["size"])) / 2
