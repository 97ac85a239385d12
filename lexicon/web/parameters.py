"""What requests may say, and their limits. No parameter names an encoder, a file or a URL."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from lexicon.checks import MAX_PATTERN

LONGEST_TEXT = 5_000
LONGEST_WORD = 1_000
MOST_RESULTS = 1_000
MOST_GLOSSES = 1_000
MOST_DICTIONARIES = 20

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Word = Annotated[str, Field(max_length=LONGEST_WORD)]
Pattern = Annotated[str, Field(max_length=MAX_PATTERN)]
Count = Annotated[int, Field(ge=1, le=MOST_RESULTS)]
Score = Annotated[float, Field(ge=0, le=1)]
DictionaryName = Annotated[Word | None, Field(description="By default that of `serve -d`, or the only one.")]
SpaceName = Annotated[Word | None, Field(description="A space of the dictionary.")]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")


class OfDictionary(Parameters):
    dictionary: DictionaryName = None


class OfWord(OfDictionary):
    word: Word = Field(examples=["cat"])


class OfSpace(OfDictionary):
    space: SpaceName = None


class Filtered(OfDictionary):
    n: Count = 10
    pos: Word | None = Field(None, description="A part of speech, such as `noun` or `n`.")
    pattern: Pattern | None = Field(None, description="A spelling, with wildcards such as `*` and `?`.")


class Listing(Filtered):
    offset: int = Field(0, ge=0, le=10**9, description="How many words to pass over.")


class Ranking(Filtered, OfSpace):
    pass


class Search(Ranking):
    dictionary: list[Word] = Field(  # type: ignore[assignment]
        [],
        max_length=MOST_DICTIONARIES,
        description="One or more; by default that of `serve -d`, or the only one.",
    )
    q: Text = Field(description="A description.", examples=["a small pet that purrs"])
    quick: bool = Field(False, description="Do without the language model, as while someone types.")
    min_score: Score | None = Field(None, description="Leave out what scores less. Under 0.5 is weak.")


class Similar(Ranking, OfWord):
    pass


class Annotate(OfDictionary):
    text: str = Field(description="A passage or a document.", examples=["The cat sat on the river bank."])
    format: Literal["text", "markdown", "html", "rst"] | None = Field(
        None, description="By default, told from the text."
    )
    min_score: Score | None = Field(None, description="Leave out the mentions that score less.")
    spans: list[tuple[int, int, Word | None, Word | None]] | None = Field(
        None, description="Choose senses for these alone: each a start, an end, a word and a part of speech."
    )


class Predictor(OfSpace):
    method: Literal["learned", "maxids"] = "learned"
    target: Word | None = Field(None, description="A linked dictionary, whose vectors are predicted.")


class Explain(Predictor):
    gloss: Text = Field(examples=["a small pet that purrs"])
    details: bool = Field(False, description="Give each word's candidates, and the parts of the prediction.")


class Predict(Predictor):
    gloss: Text | Annotated[list[Text], Field(max_length=MOST_GLOSSES)] = Field(
        description="A gloss, or a list of them.", examples=["a small pet that purrs"]
    )

    @field_validator("gloss", mode="before")
    @classmethod
    def _within_limits(cls, gloss: object) -> object:
        """A union would report why each of its members failed, and bury the one reason that matters."""
        glosses = gloss if isinstance(gloss, list) else [gloss]
        if len(glosses) > MOST_GLOSSES:
            raise ValueError(f"a batch holds at most {MOST_GLOSSES:,} glosses")
        if not all(isinstance(text, str) and len(text) <= LONGEST_TEXT for text in glosses):
            raise ValueError(f"a gloss is text of at most {LONGEST_TEXT:,} characters")
        return gloss
