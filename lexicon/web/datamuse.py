"""`/words` and `/sug`, as Datamuse answers them."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, field_validator

from lexicon.api.search.hints import reordered
from lexicon.api.service import Served, Service
from lexicon.checks import MAX_PATTERN
from lexicon.errors import InputError
from lexicon.search.filters import Filter, identity
from lexicon.search.patterns.syntax import escaped, is_pattern
from lexicon.store.read.thesaurus import Kind
from lexicon.text.spelling import normalized
from lexicon.web.lanes import Lanes
from lexicon.web.parameters import MOST_RESULTS, Count, DictionaryName, Parameters, Pattern, Text, Word
from lexicon.web.responses import answer
from lexicon.web.routing import QueryRoute

_TAGS: dict[str | None, str] = {"noun": "n", "verb": "v", "adjective": "adj", "adverb": "adv"}
_RELATIONS: dict[str, Kind] = {
    "rel_syn": "synonyms",
    "rel_ant": "antonyms",
    "rel_spc": "hypernyms",
    "rel_gen": "hyponyms",
    "rel_com": "meronyms",
    "rel_par": "holonyms",
}
_Related = Annotated[list[Word], Field(max_length=10)]
_Echoed = Literal[
    "", "ml", "sp", "rel_syn", "rel_ant", "rel_spc", "rel_gen", "rel_com", "rel_par", "topics", "lc", "rc"
]


class Words(Parameters):
    ml: Text = Field("", description="Means like: a word or a description.")
    sp: list[Pattern] = Field(
        [], max_length=10, description="Spelled like: a pattern, or else a near spelling."
    )
    rel_syn: _Related = Field([], description="Synonyms of a word.")
    rel_ant: _Related = Field([], description="Antonyms of a word.")
    rel_spc: _Related = Field([], description="More general than a word.")
    rel_gen: _Related = Field([], description="More specific than a word.")
    rel_com: _Related = Field([], description="The parts of what a word names.")
    rel_par: _Related = Field([], description="What that which a word names is a part of.")
    topics: Word = Field("", description="A hint: words for the theme of the text.")
    lc: Word = Field("", description="A hint: the word to the left.")
    rc: Word = Field("", description="A hint: the word to the right.")
    md: Word = Field("", description="`d` adds definitions; `p`, parts of speech; `f`, frequency.")
    qe: _Echoed = Field("", description="The parameter whose text is to be the first result.")
    max: Count = 100
    v: DictionaryName = None

    @field_validator("md")
    @classmethod
    def _known_metadata(cls, letters: str) -> str:
        if letters.strip("dpf"):
            raise ValueError("only the letters d, p and f are supported")
        return letters


class Completion(Parameters):
    s: str = Field("", max_length=MAX_PATTERN - 1, description="What has been typed so far.")
    max: Count = 10
    v: DictionaryName = None


class Result(BaseModel):
    """A score only orders the results. A definition is a tag, a tab and a gloss."""

    word: str
    score: int
    tags: list[str] = Field([], description="With `qe`, `md=p` or `md=f`.")
    defs: list[str] = Field([], description="With `md=d`.")


def router(service: Service, lanes: Lanes) -> APIRouter:
    api = APIRouter(tags=["Datamuse"], route_class=QueryRoute)

    @api.get("/words", response_model=list[Result])
    async def words(given: Annotated[Words, Query()]) -> Response:
        """The words that meet every constraint."""

        def find() -> list[dict[str, Any]]:
            dictionary, echo = service.dictionary(given.v, "v"), _echo(given)
            found = _found(dictionary, given)
            if echo:
                found = [echo, *(word for word in found if identity(word) != identity(echo))]
            results = _results(dictionary, found[: given.max], given.md)
            if echo:
                results[0]["tags"] = ["query", *results[0].get("tags", ())]
            return results

        return answer(await lanes.ranking.run(find))

    @api.get("/sug", response_model=list[Result])
    async def suggestions(given: Annotated[Completion, Query()]) -> Response:
        """The words that begin with a text, the commonest first; failing those, near spellings."""

        def find() -> list[dict[str, Any]]:
            dictionary = service.dictionary(given.v, "v")
            start = f"{escaped(given.s)}*"
            can_complete = normalized(given.s) and len(start) <= MAX_PATTERN
            completed = dictionary.words(start, given.max) if can_complete else []
            found = [match.word for match in completed] or dictionary.suggest(given.s, given.max)
            return _results(dictionary, found, "")

        return answer(await lanes.ranking.run(find))

    return api


def _echo(given: Words) -> str:
    if not given.qe:
        return ""
    if not (value := getattr(given, given.qe)):
        raise InputError(f"The parameter `qe` names `{given.qe}`, which is not given.")
    return (value if isinstance(value, str) else value[0]).strip()


def _found(dictionary: Served, given: Words) -> list[str]:
    pattern = ",".join(filter(is_pattern, given.sp)) or None
    topics, left, right = given.topics.strip(), given.lc.strip(), given.rc.strip()
    if not (topics or left or right):
        return _constrained(dictionary, given, pattern, given.max)
    if not (words := _constrained(dictionary, given, pattern, MOST_RESULTS)):
        return []
    topical = dictionary.search(topics, MOST_RESULTS, pattern=pattern, quick=True) if topics else []
    beside = dictionary.beside(left, "after"), dictionary.beside(right, "before")
    return reordered(words, [[match.word for match in topical], *beside])


def _constrained(dictionary: Served, given: Words, pattern: str | None, n: int) -> list[str]:
    """The words of the first constraint that the others have too."""
    lists = [dictionary.suggest(text, MOST_RESULTS) for text in given.sp if text and not is_pattern(text)]
    for name, kind in _RELATIONS.items():
        lists += [dictionary.related(word, kind) for word in getattr(given, name) if word]
    if described := given.ml.strip():
        matches = dictionary.search(described, (MOST_RESULTS if lists else n) + 1, pattern=pattern)
        meant = dictionary.with_synonyms(matches)
        lists.insert(0, [word for word in meant if identity(word) != identity(described)])
    elif not lists:
        return [match.word for match in dictionary.words(pattern, n)] if pattern else []
    others = [set(map(identity, words)) for words in lists[1:]]
    found = zip(lists[0], Filter.of(None, pattern).fits(lists[0]), strict=True)
    return [word for word, fits in found if fits and all(identity(word) in other for other in others)]


def _results(dictionary: Served, words: list[str], metadata: str) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = [
        {"word": word, "score": MOST_RESULTS - place} for place, word in enumerate(words)
    ]
    if "d" in metadata or "p" in metadata:
        for result, senses in zip(results, dictionary.definitions(words), strict=True):
            tags = [_TAGS.get(sense.pos, "u") for sense in senses]
            if "p" in metadata:
                result["tags"] = list(dict.fromkeys(tags)) or ["u"]
            if "d" in metadata:
                result["defs"] = [f"{tag}\t{sense.gloss}" for tag, sense in zip(tags, senses, strict=True)]
    if "f" in metadata:
        for result, frequency in zip(results, dictionary.frequencies(words), strict=True):
            result.setdefault("tags", []).append(f"f:{frequency:.6f}")
    return results
