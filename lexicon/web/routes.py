"""Lexicon's own API. Each answer has the shape of the command's `--json`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from lexicon.api.prediction.explain import Choice
from lexicon.api.search.articles import Article
from lexicon.api.search.word_lists import WordList
from lexicon.api.service import Service
from lexicon.records import DictionaryInfo, Match, Mention, Sense
from lexicon.web import parameters
from lexicon.web.lanes import Lanes
from lexicon.web.responses import answer
from lexicon.web.routing import QueryRoute

_SAMPLE = 4


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]


@dataclass(frozen=True)
class Details:
    """Each choice has its candidates as `senses`. `parts` has each part's share of a learned prediction."""

    gloss: str
    choices: list[Choice]
    parts: dict[str, float]


@dataclass(frozen=True)
class Prediction:
    """Where no word of the gloss is `known`, the vector says nothing about it."""

    space: str
    vector: list[float]
    known: bool


@dataclass(frozen=True)
class Predictions:
    """A row for each gloss of a batch."""

    space: str
    vectors: list[list[float]]
    known: list[bool]


def router(service: Service, lanes: Lanes) -> APIRouter:
    api = APIRouter(tags=["Lexicon"], route_class=QueryRoute)

    @api.get("/api/lookup", response_model=list[Sense])
    async def lookup(given: Annotated[parameters.OfWord, Query()]) -> Response:
        """The senses of a word, however it is spelled or inflected; the closest spelling first."""
        return answer(await lanes.quick.run(lambda: service.dictionary(given.dictionary).lookup(given.word)))

    @api.get("/api/search", response_model=list[Match])
    async def search(given: Annotated[parameters.Search, Query()]) -> Response:
        """The words that a description means, best first, each once."""
        options = given.model_dump(exclude={"dictionary", "q"})
        return answer(await lanes.ranking.run(lambda: service.search(given.dictionary, given.q, **options)))

    @api.get("/api/similar", response_model=list[Match])
    async def similar(given: Annotated[parameters.Similar, Query()]) -> Response:
        """The words nearest to a word."""
        options = given.model_dump(exclude={"dictionary"})
        return answer(
            await lanes.ranking.run(lambda: service.dictionary(given.dictionary).similar(**options))
        )

    @api.get("/api/words", response_model=WordList)
    async def word_list(given: Annotated[parameters.Listing, Query()]) -> Response:
        """The headwords that fit a pattern, the commonest first, and their number."""
        options = given.model_dump(exclude={"dictionary"})
        return answer(
            await lanes.ranking.run(lambda: service.dictionary(given.dictionary).word_list(**options))
        )

    @api.get("/api/explain", response_model=list[Choice] | Details)
    async def explain(given: Annotated[parameters.Explain, Query()]) -> Response:
        """How each word of a gloss was read, the sense chosen for it, and its weight."""
        options = given.model_dump(exclude={"dictionary", "details"})
        found = await lanes.predicting.run(lambda: service.dictionary(given.dictionary).explain(**options))
        return answer(found.details() if given.details else found, given.details)

    @api.post("/api/predict", response_model=Prediction | Predictions)
    async def predict(body: parameters.Predict, query: Annotated[parameters.OfSpace, Query()]) -> Response:
        """The vector that a gloss means, or those of a batch. The body's fields come before the query's."""
        glosses = [body.gloss] if isinstance(body.gloss, str) else body.gloss
        space, vectors, known = await lanes.predicting.run(
            lambda: service.dictionary(body.dictionary or query.dictionary).predict_known(
                glosses, body.space or query.space, body.method, body.target
            )
        )
        if isinstance(body.gloss, str):
            return answer({"space": space, "vector": vectors[0], "known": known[0]})
        return answer({"space": space, "vectors": vectors, "known": known})

    @api.post("/api/annotate", response_model=list[Mention])
    async def annotate(
        body: parameters.Annotate, query: Annotated[parameters.OfDictionary, Query()]
    ) -> Response:
        """The dictionary's terms in a text, each with the sense meant. Offsets count code points."""
        name, options = body.dictionary or query.dictionary, body.model_dump(exclude={"dictionary"})
        return answer(await lanes.predicting.run(lambda: service.dictionary(name).annotate(**options)))

    @api.get("/api/article", response_model=Article)
    async def article(given: Annotated[parameters.OfWord, Query()]) -> Response:
        """A word's senses, with their examples and related words, and its aliases."""
        return answer(await lanes.quick.run(lambda: service.dictionary(given.dictionary).article(given.word)))

    @api.get("/api/sample", response_model=list[str])
    async def sample(given: Annotated[parameters.OfDictionary, Query()]) -> Response:
        """A few of the dictionary's glosses, at random."""
        return answer(await lanes.ranking.run(lambda: service.dictionary(given.dictionary).sample(_SAMPLE)))

    @api.get("/api/parts-of-speech", response_model=list[str])
    async def parts_of_speech(given: Annotated[parameters.OfDictionary, Query()]) -> Response:
        """Those that the dictionary uses, the commonest first."""
        return answer(await lanes.quick.run(lambda: service.dictionary(given.dictionary).parts_of_speech()))

    @api.get("/api/dictionaries", response_model=list[DictionaryInfo])
    async def dictionaries() -> Response:
        """The dictionaries by name, but that of `serve -d` first."""
        return answer(await lanes.quick.run(service.list))

    @api.head("/health", include_in_schema=False)
    @api.get("/health", response_model=Health)
    async def health() -> Response:
        """Whether the database answers. This needs no token."""
        await lanes.health.run(service.ping)
        return answer(Health("ok"))

    return api
