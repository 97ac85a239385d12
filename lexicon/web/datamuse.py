"""`/words` and `/sug`, as Datamuse answers them."""

from fnmatch import fnmatchcase
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from lexicon.api.search.articles import Kind
from lexicon.api.service import Served, Service
from lexicon.checks import MAX_PATTERN
from lexicon.search.filters import Filter, identity, spellings
from lexicon.text.spelling import normalized, normalized_all
from lexicon.web.lanes import Lanes
from lexicon.web.parameters import MOST_RESULTS, Count, DictionaryName, Parameters, Pattern, Text, Word
from lexicon.web.responses import answer
from lexicon.web.routing import QueryRoute

Tag = Literal["n", "v", "adj", "adv", "u"]
_TAGS: dict[str | None, Tag] = {"noun": "n", "verb": "v", "adjective": "adj", "adverb": "adv"}
_RELATIONS: dict[str, Kind] = {
    "rel_syn": "synonyms",
    "rel_ant": "antonyms",
    "rel_spc": "hypernyms",
    "rel_gen": "hyponyms",
}
_Related = Annotated[list[Word], Field(max_length=10)]


class Words(Parameters):
    ml: Text = Field("", description="Means like: a word or a description.")
    sp: list[Pattern] = Field(
        [], max_length=10, description="Spelled like: with `*` and `?` a pattern, else a near spelling."
    )
    rel_syn: _Related = Field([], description="Synonyms of a word.")
    rel_ant: _Related = Field([], description="Antonyms of a word.")
    rel_spc: _Related = Field([], description="More general than a word.")
    rel_gen: _Related = Field([], description="More specific than a word.")
    md: Literal["", "d", "p", "dp", "pd"] = Field(
        "", description="`d` adds definitions; `p`, parts of speech."
    )
    max: Count = 100
    v: DictionaryName = None


class Completion(Parameters):
    s: str = Field("", max_length=MAX_PATTERN - 1, description="What has been typed so far.")
    max: Count = 10
    v: DictionaryName = None


class Result(BaseModel):
    """A score only orders the results. A definition is a tag, a tab and a gloss."""

    word: str
    score: int
    tags: list[Tag] = Field([], description="With `md=p`.")
    defs: list[str] = Field([], description="With `md=d`.")


def router(service: Service, lanes: Lanes) -> APIRouter:
    api = APIRouter(tags=["Datamuse"], route_class=QueryRoute)

    @api.get("/words", response_model=list[Result])
    async def words(given: Annotated[Words, Query()]) -> Response:
        """The words that meet every constraint."""

        def find() -> list[dict[str, object]]:
            dictionary = service.dictionary(given.v, "v")
            return _results(dictionary, _constrained(dictionary, given)[: given.max], given.md)

        return answer(await lanes.ranking.run(find))

    @api.get("/sug", response_model=list[Result])
    async def suggestions(given: Annotated[Completion, Query()]) -> Response:
        """The words that begin with a text, the commonest first; failing those, near spellings."""

        def find() -> list[dict[str, object]]:
            dictionary = service.dictionary(given.v, "v")
            completed = dictionary.words(f"{given.s}*", given.max) if normalized(given.s) else []
            found = [match.word for match in completed] or dictionary.suggest(given.s, given.max)
            return _results(dictionary, found, "")

        return answer(await lanes.ranking.run(find))

    return api


def _constrained(dictionary: Served, given: Words) -> list[str]:
    """The words of the first constraint that the others have too."""
    keyed = {text: Filter.of(None, text).pattern or "" for text in given.sp if text}
    patterns = [text for text, key in keyed.items() if "*" in key or "?" in key]
    lists = [
        dictionary.related(word, kind)
        for name, kind in _RELATIONS.items()
        for word in getattr(given, name)
        if word
    ]
    lists[:0] = [dictionary.suggest(text, MOST_RESULTS) for text in keyed if text not in patterns]
    n = MOST_RESULTS if lists or len(patterns) > 1 else given.max
    if described := given.ml.strip():
        matches = dictionary.search(described, n + 1, pattern=patterns[0] if patterns else None)
        meant = dictionary.with_synonyms(matches)
        lists.insert(0, [word for word in meant if identity(word) != identity(described)])
    elif not lists:
        lists.append([match.word for match in dictionary.words(patterns[0], n)] if patterns else [])
    spelled = spellings(lists[0], normalized_all(lists[0]))
    found = [
        word
        for word, spelling in zip(lists[0], spelled, strict=True)
        if all(fnmatchcase(spelling, keyed[text].replace("[", "[[]")) for text in patterns)
    ]
    others = [set(map(identity, words)) for words in lists[1:]]
    return [word for word in found if all(identity(word) in other for other in others)]


def _results(dictionary: Served, words: list[str], metadata: str) -> list[dict[str, object]]:
    results = [{"word": word, "score": MOST_RESULTS - place} for place, word in enumerate(words)]
    for result, senses in zip(results, dictionary.definitions(words) if metadata else (), strict=False):
        tags = [_TAGS.get(pos, "u") for pos, _ in senses]
        if "p" in metadata:
            result["tags"] = list(dict.fromkeys(tags)) or ["u"]
        if "d" in metadata:
            result["defs"] = [f"{tag}\t{gloss}" for tag, (_, gloss) in zip(tags, senses, strict=True)]
    return results
