"""Finding a table's header, and what each of its columns holds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median_high

from lexicon.errors import InputError, option
from lexicon.formats.registry import ReadOptions
from lexicon.text.languages import names_a_language
from lexicon.text.spelling import normalized

DETAILS = "_details"
"""The column of an export that holds, as JSON, what plain cells cannot."""

_NAMES = {
    "word": "word, words, term, terms, headword, headwords, lemma, terme, termes, mot, término,"
    " palabra, termine, parola, termo, palavra, begriff, wort, stichwort, термин, слово,"
    " مصطلح, كلمة, لفظ, مدخل, مفردة",
    "gloss": "definition, definitions, gloss, meaning, definición, significado, definizione,"
    " definição, bedeutung, signification, определение, значение, تعريف, معنى",
    "id": "id, identifier, identifiant, term id, word id, sense id, entry id, concept id, معرف",
    "pos": "pos, part of speech, word class, catégorie grammaticale, wortart, часть речи,"
    " قسم الكلام, نوع الكلمة",
    "example": "example, examples, example sentence, usage example, exemple, exemples, ejemplo,"
    " esempio, beispiel, пример, مثال, أمثلة",
    "synonym": "synonym, synonyms, alias, aliases, aka, also known as, also called,"
    " alternative terms, alternative names, other names, variant, variants, synonyme,"
    " synonymes, sinónimo, sinónimos, sinonimi, синоним, синонимы, مرادف, مرادفات",
    "abbreviation": "abbreviation, abbreviations, abbr, abbrev, acronym, acronyms, short form,"
    " abréviations, sigle, acronyme, abréviation, abreviatura, sigla, abkürzung, сокращение,"
    " аббревиатура, اختصار, اختصارات, short forms",
    "inflection": "inflection, inflections, forms, inflected form, inflected forms, plural, plurals,"
    " plural form, pluriel, plurale, mehrzahl, جمع, جموع, جمع التكسير, تصريفات",
    "root": "root, roots, racine, radice, raíz, wurzel, корень, جذر, جذور, שורש",
}
_FULL_FORMS = ("full form", "long form", "expanded form", "stands for")
# These name the role only where no column has one of the names above.
_LESSER_NAMES = {
    "word": "name, entry, concept, phrase, expression, keyword, title, label, nom, اسم, مفهوم,"
    f" expansion, full name, {', '.join(_FULL_FORMS)}",
    "gloss": "description, descr, desc, explanation, def, sense, translation, erklärung, beschreibung,"
    " descripción, sens, описание, شرح, وصف",
}
SURE, _LIKELY, _POSSIBLE = 3, 2, 1
_OPTIONS = ("word", "gloss", "id")


@lru_cache(maxsize=1 << 12)
def name_key(name: str) -> str:
    words = normalized(re.sub(r"\(s\)|(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", name[:100])).split()
    return " ".join(word.removeprefix("ال") for word in words)


_ROLES = {name_key(name): role for role, names in _NAMES.items() for name in names.split(",")}
_LESSER_ROLES = {name_key(name): role for role, names in _LESSER_NAMES.items() for name in names.split(",")}


def role_of(name: str) -> tuple[str | None, int]:
    """What a column's name says that it holds, and how surely."""
    key = name_key(name)
    if role := _ROLES.get(key) or _ROLES.get(name_key(name.lower())):
        return role, SURE
    if key in _LESSER_ROLES:
        return _LESSER_ROLES[key], _LIKELY
    # "Business term" and "Definition (English)", but not "Related terms" or "Term owner".
    if (key := name_key(name.partition("(")[0])) in _LESSER_ROLES:
        return _LESSER_ROLES[key], _POSSIBLE
    words = key.split()
    if 0 < len(words) <= 3 and words[0] not in ("related", "broader", "narrower", "parent", "see"):
        return _ROLES.get(words[-1]) if words[-1] != "id" else None, _POSSIBLE
    return None, 0


@dataclass(frozen=True)
class Columns:
    """The names of a table's columns, the places of those with each role, and the row where data starts.

    `translations` has the language, the role and the place of each column that is not in `language`.
    """

    names: list[str]
    places: dict[str, list[int]]
    start: int = 0
    language: str | None = None
    translations: Sequence[tuple[str, str, int]] = ()

    @property
    def used(self) -> set[int]:
        """The places of the columns that do not go to `extra` under their own names."""
        return {at for ats in self.places.values() for at in ats} | {at for _, _, at in self.translations}


def header_score(row: Sequence[str], options: ReadOptions) -> int:
    """How much a row looks like the header; above SURE if it names both the words and the definitions."""
    if sum(map(bool, row)) < 2:
        return 0
    fits = [_candidates(row, role, options)[0] for role in ("word", "gloss")]
    return sum(fits) + SURE * all(fits)


def find_columns(rows: Sequence[Sequence[str]], options: ReadOptions, name: str, is_headed: bool) -> Columns:
    """The columns of a table that starts with these rows. If it `is_headed`, the first is its header."""
    scores = [header_score(row, options) for row in rows]
    widths = [sum(map(bool, row)) for row in rows]
    usual = median_high([width for width in widths if width > 1] or [0])
    full = next(at for at, width in enumerate(widths) if width >= usual)
    if full and rows[full][0] and not rows[full - 1][0] and widths[full - 1] == usual - 1 > 1:
        full -= 1  # a data frame gives its index no name
    # Under a row of data, one name is not enough: it may be a glossary's entry for "word".
    at = 0 if is_headed else scores.index(max(scores)) if max(scores) > SURE else full
    by_number = all(_place(role, options, max(rows, key=len)) is not None for role in ("word", "gloss"))
    has_header = is_headed or scores[at] > SURE or not by_number or _heads(rows[at], rows[at + 1 :], options)
    at = at if has_header else 0
    header = list(rows[at]) if has_header else [""] * max(map(len, rows))
    places: dict[str, list[int]] = {}
    for role in sorted(_OPTIONS, key=lambda role: not _given(role, options)):
        taken = {place for found in places.values() for place in found}
        places[role] = _candidates(["" if p in taken else n for p, n in enumerate(header)], role, options)[1]
        if not places[role] and (given := _given(role, options)):
            if (place := _place(role, options, header)) is None or place in taken:
                cause = f"there is no column {given!r} for {option(f'{role}_column')}"
                raise _unclear(name, cause, rows[at:])
            places[role] = [place]
    taken = {place for found in places.values() for place in found}
    free = []
    for place, title in sorted(enumerate(header), key=lambda column: column[1].casefold()):
        if place not in taken and title:
            said = DETAILS if title == DETAILS else role_of(title)[0]
            said = "synonym" if name_key(title) in _FULL_FORMS else said  # beside a Term
            if said and said not in _OPTIONS and (said not in ("pos", DETAILS) or said not in places):
                places.setdefault(said, []).append(place)
            else:
                free.append(place)
    if not places["word"] and places["gloss"]:
        # A list of abbreviations, or a table with one other column.
        # Where only some rows have an abbreviation, another column must hold their words.
        short = places.get("abbreviation", [])
        has_gaps = any(not any(row[p : p + 1]) for p in short for row in rows[at:] if sum(map(bool, row)) > 1)
        if short and not (has_gaps and free):
            places["word"] = places.pop("abbreviation")
        elif not short and len(free) == 1:
            places["word"] = free
    for role, held in (("word", "the words"), ("gloss", "the definitions")):
        if len(places[role]) != 1:
            rivals = " or ".join(repr(header[place]) for place in places[role])
            raise _unclear(
                name, f"it is not clear which column holds {held}{rivals and ': '}{rivals}", rows[at:]
            )
    if len(places["id"]) > 1:
        raise _unclear(name, "it is not clear which column holds the ids", rows[at:])
    return Columns(distinct(header), places, at + has_header)


def _given(role: str, options: ReadOptions) -> str:
    value = getattr(options, f"{role}_column")
    return "" if value is None else str(value).strip()


def _place(role: str, options: ReadOptions, row: Sequence[str]) -> int | None:
    """The place of a column given by number. Only a number past the last column, like 2024, is a name."""
    given = _given(role, options)
    return int(given) - 1 if given.isdecimal() and len(given) < 9 and 0 < int(given) <= len(row) else None


def _heads(row: Sequence[str], below: Sequence[Sequence[str]], options: ReadOptions) -> bool:
    """Whether the first row is a header, though the columns were given by number."""
    word, gloss = (int(_given(role, options)) - 1 for role in ("word", "gloss"))
    if all(names_a_language("".join(row[at : at + 1])) for at in (word, gloss)):
        return True
    for at, name in enumerate(row):
        role, sureness = role_of(name)
        cells = ["".join(other[at : at + 1]) for other in below]
        is_name = (role == "gloss" and sureness >= _LIKELY) if at == gloss else sureness == SURE
        if is_name and at != word and name not in cells:
            return True
        is_counted = len(cells) > 1 and all(map(str.isdecimal, cells))
        if is_counted and (name or at == 0) and not any(map(str.isdecimal, name)):
            return True
    return False


def _candidates(row: Sequence[str], role: str, options: ReadOptions) -> tuple[int, list[int]]:
    """The columns whose names fit a role best, and how well."""
    if (place := _place(role, options, row)) is not None:
        return SURE * (role_of(row[place])[0] == role), []
    if (given := _given(role, options)).isdecimal() and len(given) < 3:  # a place that this row lacks
        return 0, []
    if given:
        fits = [
            2 * SURE * (name == given) or SURE * (name_key(name) == name_key(given) != "") for name in row
        ]
    else:
        fits = [sureness * (said == role) for said, sureness in map(role_of, row)]
    best = max(fits, default=0)
    return best, [place for place, fit in enumerate(fits) if best and fit == best]


def distinct(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        while not name or name in names:
            name = f"{name or 'column'} {number}"
        names[name] = None
    return list(names)


def _unclear(name: str, cause: str, rows: Sequence[Sequence[str]]) -> InputError:
    listed = ", ".join(f"{number} {cell[:40]!r}" for number, cell in enumerate(rows[0][:30], 1) if cell)
    if max(sum(map(bool, row)) for row in rows) == 1:
        return InputError(
            f"{name}: {cause}. The table has only one column, {listed}. If each cell holds a whole row, split"
            " it, as with a spreadsheet's Text to Columns."
        )
    has_lists = any("|" in cell for row in rows for cell in row)
    return InputError(
        f"{name}: {cause}. The columns are {listed}. Choose with {option('word_column')},"
        f" {option('gloss_column')} and, if"
        f" there is one, {option('id_column')}: by name or, in a table with no header, by number."
        + f" If a cell lists several words, add {option('separator', '|')}."
        * has_lists
    )
