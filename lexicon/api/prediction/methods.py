"""The methods, each ready to turn glosses into the vectors of one space."""

from dataclasses import dataclass

from lexicon.api.handle import Handle
from lexicon.api.prediction.freshness import Refit
from lexicon.api.prediction.maxids import Composer, Predictor, composed
from lexicon.checks import check_name, check_text
from lexicon.errors import InputError, option
from lexicon.store.read import catalog
from lexicon.store.read.catalog import Header, Space
from lexicon.store.read.query import Snapshot

METHODS = ("learned", "maxids")


@dataclass(frozen=True)
class Options:
    method: str | None = None
    encoder: str | None = None
    target: str | None = None
    rank_similarity: bool = False
    second_pass: bool = False

    def __post_init__(self) -> None:
        if self.method not in (None, *METHODS):
            raise InputError(f"There is no method {self.method!r}. Choose from: {', '.join(METHODS)}.")
        check_name(self.target, "dictionary")
        if self.encoder is not None:
            check_text(self.encoder, "the name of the encoder", "")
        if self.encoder in ("", "none"):
            object.__setattr__(self, "encoder", None)
        if self.encoder and self.method == "maxids":
            raise InputError(
                "An encoder is a part of the method learned."
                f" Leave out {option('encoder')} or {option('method', 'maxids')}."
            )

    @property
    def label(self) -> str:
        variations = ["rank-similarity"] * self.rank_similarity + ["second-pass"] * self.second_pass
        return "+".join([self.method or METHODS[0], *variations])

    def target_of(self, snapshot: Snapshot) -> Header:
        """The dictionary whose vectors are predicted."""
        is_own = self.target in (None, snapshot.header.name)
        return snapshot.header if is_own else catalog.header(snapshot.executor, self.target)


def predictor(
    handle: Handle, snapshot: Snapshot, space: Space, options: Options, refit: Refit = Refit.AFTER_MANY_EDITS
) -> Predictor:
    """For a space of the target dictionary. Whatever it needs is loaded, or fitted, now."""
    target = options.target_of(snapshot)
    own = snapshot.header.whole_spaces
    if target is snapshot.header:
        sources = [space]
    else:
        # The space of the same name comes first, and is the one that maxids works in.
        given = [source for source in own.values() if source.origin == catalog.FROM_SOURCE]
        sources = sorted(given or own.values(), key=lambda source: source.name != space.name)
        sources = [snapshot.header.space(s.name) for s in sources] or [snapshot.header.space(None)]
    composers = [Composer(handle, snapshot, s, options.rank_similarity, options.second_pass) for s in sources]

    if options.method == "maxids" and target is snapshot.header:
        return lambda glosses: composed(composers[0], glosses)
    from lexicon.api.prediction import cross_lingual, learned

    if target is snapshot.header:
        return learned.learned(composers[0], options.encoder, refit)
    if options.method == "maxids":
        return cross_lingual.mapped(composers[0], target, space, refit)
    return cross_lingual.learned(composers, target, space, options.encoder, refit)
