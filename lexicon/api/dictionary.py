"""The handle on one dictionary. Each method loads its feature only when it is called."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

from lexicon.api.handle import Handle
from lexicon.checks import check_word, one_or_many_texts, sense_id
from lexicon.formats.registry import Location
from lexicon.records import (
    Change,
    DictionaryInfo,
    Difference,
    Floats,
    ImportSummary,
    Match,
    Mention,
    Sense,
    SenseId,
    Span,
    WholeSense,
)
from lexicon.search.filters import Filter

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from lexicon.api.editing.edits import Relations, Texts
    from lexicon.api.export import Written
    from lexicon.api.prediction.evaluate import Evaluation, Function
    from lexicon.api.prediction.explain import Explanation
    from lexicon.api.search.embed import EmbeddingSummary
    from lexicon.api.training.split import Part
    from lexicon.api.training.train import TrainingSummary
    from lexicon.api.training.word_pairs import Similarity
    from lexicon.review import Finding
    from lexicon.store.write.journal import Signature


class Settings(TypedDict, total=False):
    encoder: str | None
    """A sentence encoder or a causal language model, by hub name or folder, for the learned method."""
    target: str | None
    """A linked dictionary, whose vectors are predicted. `space` is then one of its spaces."""
    rank_similarity: bool
    second_pass: bool


class SearchOptions(TypedDict, total=False):
    pos: str | None
    pattern: str | None
    min_score: float | None
    quick: bool
    language_model: str | None
    space: str | None
    encoder: str | None


class Dictionary:
    """A dictionary in the database. It may be shared between threads, forked and pickled.

    Each call sees one revision. `space` may be left out where the dictionary has only one.
    """

    def __init__(self, handle: Handle, summary: ImportSummary | None = None) -> None:
        self._handle = handle
        self.summary = summary
        """What the import that returned this handle did."""

    def __repr__(self) -> str:
        return f"<Dictionary {self.name!r}>"

    @property
    def name(self) -> str:
        return self._handle.name

    @property
    def info(self) -> DictionaryInfo:
        with self._handle.snapshot() as snapshot:
            return snapshot.header.info()

    @overload
    def lookup(self, word: str, *, root: bool = False) -> list[Sense]: ...  # type: ignore[overload-overlap]

    @overload
    def lookup(self, word: Iterable[str], *, root: bool = False) -> list[list[Sense]]: ...

    def lookup(self, word: str | Iterable[str], *, root: bool = False) -> list[Sense] | list[list[Sense]]:
        """The senses of a word or phrase, however it is spelled or inflected; the likeliest reading first.

        Several words get a list each, much faster than by a call for each. With `root`, the word is a root,
        and the senses are those of its headwords.
        """
        words, is_single = one_or_many_texts(word)
        for text in words:
            check_word(text)
        found = self._handle.of_roots(words) if root else self._handle.lookups(words)
        return found[0] if is_single else found

    @overload
    def search(  # type: ignore[overload-overlap]
        self, text: str, n: int = 10, **options: Unpack[SearchOptions]
    ) -> list[Match]: ...

    @overload
    def search(
        self, text: Iterable[str], n: int = 10, **options: Unpack[SearchOptions]
    ) -> list[list[Match]]: ...

    def search(
        self, text: str | Iterable[str], n: int = 10, **options: Unpack[SearchOptions]
    ) -> list[Match] | list[list[Match]]:
        """The words that a description means, best first, each once; for several descriptions, a list each.

        A score under 0.5 means "probably not", and `min_score` drops what scores less. `pos` and `pattern`
        filter the words. `quick` skips the language model, and `language_model` names another. With `space`,
        words are ranked by the description's predicted vector. `encoder="none"` needs no network.
        The first search builds what it needs.
        """
        return search_all([self], text, n, **options)

    def similar(
        self,
        word: str,
        space: str | None = None,
        n: int = 10,
        *,
        pos: str | None = None,
        pattern: str | None = None,
    ) -> list[Match]:
        """The words nearest to a word in a space or, where the dictionary has no space, by their glosses."""
        from lexicon.api.search import similar

        return similar.similar(self._handle, word, space, n, Filter.of(pos, pattern))

    def suggest(self, word: str, n: int = 5) -> list[str]:
        """The headwords and synonyms that are spelled most like a word, the nearest first."""
        from lexicon.api.search import suggest

        return suggest.suggest(self._handle, word, n)

    def words(self, pattern: str | None = None, n: int = 10, *, pos: str | None = None) -> list[Match]:
        """The commonest headwords that fit a pattern, each with its first sense. `"ab*"` completes `ab`."""
        from lexicon.api.search import word_lists

        return word_lists.words(self._handle, n, Filter.of(pos, pattern))

    def annotate(
        self,
        text: str,
        spans: Iterable[Span] | None = None,
        *,
        format: str | None = None,
        min_score: float | None = None,
        method: str | None = None,
        encoder: str | None = None,
        space: str | None = None,
    ) -> list[Mention]:
        """The dictionary's words in a text, in order, each with the sense that it has there.

        With `spans`, as (start, end, word, pos), senses are chosen for those instead. `format` is `text`,
        `markdown` or `html`. A glossary's term that is used as an everyday word is left out, unless
        `min_score` is given. `method` is `context`, `first`, or `maxids`, which may be given a `space`.
        """
        from lexicon.api.annotation.annotate import Options, annotate

        return annotate(self._handle, text, spans, Options(format, min_score, method, encoder, space))

    def embed(self, encoder: str | None = None, space: str | None = None) -> EmbeddingSummary:
        """Store an encoder's vector for each sense that has none yet. Searches then use that encoder."""
        from lexicon.api.search import embed

        return embed.embed(self._handle, encoder, space)

    def predict(
        self,
        gloss: str | Iterable[str],
        space: str | None = None,
        *,
        method: str | None = None,
        **settings: Unpack[Settings],
    ) -> Floats:
        """The vector that a gloss means: (d,) for one gloss, and (n, d) for several.

        `method` is `learned`, which is fitted at first use, or `maxids`. The settings are `encoder`,
        `target`, `rank_similarity` and `second_pass`. A gloss with no known word gives a warning.
        """
        from lexicon.api.prediction.methods import Options
        from lexicon.api.prediction.predict import predict

        return predict(self._handle, gloss, space, Options(method, **settings))

    def predict_file(
        self,
        source: Location,
        output: Location,
        space: str | Sequence[str] | None = None,
        *,
        method: str | None = None,
        encoding: str | None = None,
        **settings: Unpack[Settings],
    ) -> int:
        """Write a submission for a task file, and return how many records it has.

        The spaces default to those of the task file, or to all that came with the dictionary's senses.
        """
        from lexicon.api.prediction.methods import Options
        from lexicon.api.prediction.predict import predict_file

        return predict_file(self._handle, source, output, space, Options(method, **settings), encoding)

    def explain(
        self, gloss: str, space: str | None = None, *, method: str | None = None, **settings: Unpack[Settings]
    ) -> Explanation:
        """How each word of a gloss was read, the sense chosen for it, and what each part contributed."""
        from lexicon.api.prediction.explain import explain
        from lexicon.api.prediction.methods import Options

        return explain(self._handle, gloss, space, Options(method, **settings))

    def evaluate(
        self,
        gold: Location,
        space: str | Sequence[str] | None = None,
        *,
        method: str | Function | Sequence[str | Function] | None = None,
        encoding: str | None = None,
        **settings: Unpack[Settings],
    ) -> list[Evaluation]:
        """Predict and score a task file: a row for each space, method and variation asked for.

        A method may be a function from a list of n glosses to (n, d) vectors; if it takes `space`, it is told
        which. A row's `intervals` has the 95% bootstrap interval of each score.
        """
        from lexicon.api.prediction.evaluate import evaluate
        from lexicon.api.prediction.methods import Options

        return evaluate(self._handle, gold, space, method, Options(None, **settings), encoding)

    def fit(
        self,
        space: str | Sequence[str] | None = None,
        *,
        search: bool | None = None,
        language_model: str | None = None,
        force: bool = False,
        **settings: Unpack[Settings],
    ) -> list[str]:
        """Build now what calls with these settings would build at first use, and say what is ready.

        Search is prepared too, unless a space or a setting is given, or `search` is False.
        A `language_model`, or "none", becomes the one that the dictionary is searched with.
        """
        from lexicon.api.fit import fit
        from lexicon.api.prediction.methods import Options

        options = Options(None, **settings)
        if search is None:
            search = language_model is not None or (not space and options == Options())
        return fit(self._handle, space, options, search, settings.get("encoder"), language_model, force)

    def train(
        self,
        method: str,
        space: str | None = None,
        *,
        from_: str | None = None,
        corpus: Location | None = None,
        split: Location | None = None,
        relations: bool = False,
        seed: int = 0,
        replace: bool = False,
        encoding: str | None = None,
        **settings: Any,
    ) -> TrainingSummary:
        """Learn a space from the definitions. It is named after the method unless `space` is given.

        `settings` are the method's, such as `dimensions` and `epochs`. A call that was interrupted
        resumes when it is made again.
        """
        from lexicon.api.search.nearest import index_spaces
        from lexicon.api.training.train import Inputs, train

        inputs = Inputs(from_, corpus, split, relations)
        name = method if space is None else space
        summary = train(
            self._handle, method, name, inputs, settings, seed=seed, may_replace=replace, encoding=encoding
        )
        index_spaces(self._handle)
        return summary

    def similarity(
        self, files: Location | Iterable[Location], space: str | None = None, *, encoding: str | None = None
    ) -> list[Similarity]:
        """Spearman's ρ and coverage on each file of rated word pairs. Unknown words get the mean vector."""
        from lexicon.api.training import word_pairs

        listed = [files] if isinstance(files, str | os.PathLike) else list(files)
        return word_pairs.similarity(self._handle, listed, space, encoding)

    def split(
        self,
        output: Location,
        *,
        train: float = 0.2,
        validation: float = 0.0125,
        corpus: Location | None = None,
        seed: int = 0,
        replace: bool = False,
        encoding: str | None = None,
    ) -> list[Part]:
        """Write training, validation and test sets that share no word and no definition to a folder.

        `train` and `validation` are the least shares of the definitions that those sets get. Words are
        counted in `corpus`, or else in the glosses.
        """
        from lexicon.api.training import split

        return split.split(self._handle, output, (train, validation), corpus, encoding, seed, replace)

    def show(self, word: SenseId) -> list[WholeSense]:
        """Whole entries: the sense with this id, if there is one, and those that `lookup` finds for it."""
        from lexicon.api.editing import senses

        return senses.show(self._handle, word if isinstance(word, str) else sense_id(word))

    def add(
        self,
        word: Texts,
        gloss: str,
        *,
        pos: str | None = None,
        id: str | None = None,
        vectors: Mapping[str, ArrayLike] | None = None,
        example: Texts = (),
        alias: Texts = (),
        via: str | None = None,
        relation: Relations = (),
        set: Mapping[str, Any] | None = None,
        message: str | None = None,
        author: str | None = None,
    ) -> Sense:
        """Add a sense with one or more headwords. It is a candidate in the spaces that `vectors` names.

        The aliases are of the kind `via`, by default synonyms. `set` gives the extra fields.
        """
        from lexicon.api.editing import senses
        from lexicon.api.editing.edits import Edit

        parts = Edit(
            word, gloss, pos, add_example=example, add_alias=alias, via=via, add_relation=relation, set=set
        )
        return senses.add(self._handle, parts, id, vectors or {}, self._signed(author, message))

    def edit(
        self,
        id: SenseId,
        *,
        word: Texts | None = None,
        gloss: str | None = None,
        pos: str | None = None,
        add_word: Texts = (),
        remove_word: Texts = (),
        add_example: Texts = (),
        remove_example: Texts = (),
        add_alias: Texts = (),
        remove_alias: Texts = (),
        via: str | None = None,
        add_relation: Relations = (),
        remove_relation: Relations = (),
        set: Mapping[str, Any] | None = None,
        unset: Texts = (),
        message: str | None = None,
        author: str | None = None,
    ) -> WholeSense:
        """Change what is named, and nothing else, and return the sense as it then is.

        One `word` takes the place of the first headword, and a list that of all. An empty `pos` is none.
        A relation is a kind and the id of its target. `set` and `unset` are for the extra fields.
        """
        from lexicon.api.editing import senses
        from lexicon.api.editing.edits import Edit

        lists = add_word, remove_word, add_example, remove_example, add_alias, remove_alias
        parts = Edit(word, gloss, pos, *lists, via, add_relation, remove_relation, set, unset)
        return senses.edit(self._handle, sense_id(id), parts, self._signed(author, message))

    def remove(self, id: SenseId, *, message: str | None = None, author: str | None = None) -> None:
        """Remove a sense, given by its id or as a call returned it. `revert` brings it back whole."""
        from lexicon.api.editing import senses

        senses.remove(self._handle, sense_id(id), self._signed(author, message))

    @contextmanager
    def change(self, message: str | None = None, *, author: str | None = None) -> Iterator[Dictionary]:
        """Make the edits in a `with` block one change, written whole when the block ends or not at all.

        Until then only this thread sees them, and other writers of the dictionary wait.
        """
        from lexicon.api.editing.change import one_change

        with one_change(self._handle, self._signed(author, message)):
            yield self

    def log(self, id: SenseId | None = None, *, n: int | None = None) -> list[Change]:
        """The changes to the dictionary, or to one sense, the newest first; at most `n`."""
        from lexicon.api.editing import history

        return history.log(self._handle, id, n)

    def diff(self, change: int | Change, *, id: SenseId | None = None) -> list[Difference]:
        """What a change did, to all senses or to one, field by field. Only writers may read it."""
        from lexicon.api.editing import history

        return history.diff(self._handle, change, id)

    def revert(
        self,
        change: int | Change,
        *,
        id: SenseId | None = None,
        fit: bool = True,
        message: str | None = None,
        author: str | None = None,
    ) -> Change:
        """Undo a change, or what it did to one sense, as a new change.

        If a later change altered the same field, it raises `ConflictError`. `fit` is as for an import.
        """
        from lexicon.api.editing import history

        return history.revert(self._handle, change, id, fit, self._signed(author, message))

    def trim(self, before: int | Change, *, message: str | None = None, author: str | None = None) -> int:
        """Forget, for good, the changes before one, and count them. Only the tables' owner may."""
        from lexicon.api.editing import history

        return history.trim(self._handle, before, self._signed(author, message))

    def check(self, kind: str | Sequence[str] | None = None) -> list[Finding]:
        """What an editor would want to fix, by kind, the errors first. `kind` looks for some kinds only."""
        from lexicon.api.editing import review

        return review.check(self._handle, kind)

    def export(
        self, output: Location, space: str | None = None, *, format: str | None = None, unmarked: bool = False
    ) -> Written:
        """Write the senses, with the vectors that came with them or those of one space, and count them.

        The format `word2vec` writes the words of one space instead, and counts those; `unmarked` takes their
        vowel marks off. The count's `skipped` says what the format could not hold.
        """
        from lexicon.api.export import export

        return export(self._handle, output, space, format, unmarked)

    def _signed(self, author: str | None, message: str | None) -> Signature:
        from lexicon.api.editing.change import signed

        return signed(self._handle, author, message)


def search_all(
    dictionaries: Sequence[Dictionary],
    text: str | Iterable[str],
    n: int = 10,
    *,
    pos: str | None = None,
    pattern: str | None = None,
    space: str | None = None,
    encoder: str | None = None,
    quick: bool = False,
    language_model: str | None = None,
    min_score: float | None = None,
) -> list[Match] | list[list[Match]]:
    from lexicon.api.search import descriptions

    options = descriptions.Options(space, encoder, language_model, quick, min_score)
    return descriptions.search(
        [each._handle for each in dictionaries], text, n, Filter.of(pos, pattern), options
    )
