"""Choosing a table's word and value columns, when only one choice is sensible."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import polars as pl

from lexage.errors import LexageError

# In order of preference.
WORD_NAMES = """
word words wort woord mot parola palabra palavra spelling string stimulus item target lemma
""".split()
# English is left out: beside another language, it is the translation.
LANGUAGE_NAMES = {
    "de": "de ger deu german deutsch",
    "es": "es spa spanish espanol",
    "fr": "fr fre fra french francais",
    "it": "it ita italian italiano",
    "nl": "nl dut nld dutch nederlands",
    "pt": "pt por portuguese portugues",
}
# Parts of the names of columns that describe a rating or a word, but are not the rating.
NOT_RATINGS = re.compile(
    r"sd|se|sem|std|stdev|dev|deviation|var|variance|et|ds|ci|min|max|low|high|n|num|number|no|id"
    r"|index|line|row|count|total|raters?|participants?|subjects?|length|n?letters|n?syll\w*"
    r"|n?phon\w*|\w*freq\w*|wf|zipf|dunno|(un)?known|column|bigram|subtlex|reliability|gap"
    r"|trial"
)
AVERAGE_NAMES = {"rating", "ratings", "mean", "m", "avg", "average", "score", "value", "response"}
AGE_NAMES = re.compile(r"aoa\w*|acquisition|acquisizione|adquisicion|erwerbsalter")
RATERS_NAMES = {"n", "raters", "participants", "subjects", "respondents", "responses", "occur"}
FILLER_NAMES = {"num", "number", "no", "of", "count", "ratings"}
SPREAD_NAMES = {"sd", "std", "stdev", "dev", "standard", "deviation"}


def name_key(name: str) -> str:
    """`Rating.Mean`, `ratingMean` and ` RATING mean` all give `rating mean`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKD", name))
    unaccented = "".join(c for c in spaced if not unicodedata.combining(c))
    undotted = re.sub(r"\b(\w)\.(?=\w\b)", r"\1", unaccented)  # S.D.
    return " ".join(re.findall(r"[^\W_]+", undotted.lower()))


def split_column(source: str | PathLike[str]) -> tuple[Path, str | None]:
    """`FILE:COLUMN` as its parts. A file whose name has a colon is taken whole."""
    file, _, column = str(source).rpartition(":")
    if Path(source).expanduser().exists() or len(file) < 2:  # one letter is a drive
        return Path(source).expanduser(), None
    return Path(file).expanduser(), column


def choose_word_column(
    cells: pl.DataFrame, textual: Sequence[str], place: str, wanted: str | None, lang: str
) -> str:
    if wanted is not None:
        return named_column(wanted, cells.columns, place, "--word-column")
    if not textual:
        raise LexageError(f"{place}: no column holds words; it has {listed(cells.columns)}")
    keys = {name: name_key(name) for name in textual}
    if best := [name for usual in WORD_NAMES for name in textual if keys[name] == usual]:
        return best[0]
    # A column with few different cells is a category, such as the part of speech.
    variety = {name: cells[name].n_unique() for name in textual}
    varied = [name for name in textual if 2 * variety[name] >= max(variety.values())]
    hints = (set(LANGUAGE_NAMES.get(lang, "").split()), set(WORD_NAMES))
    for names in [varied, *([n for n in varied if hint & set(keys[n].split())] for hint in hints)]:
        if len(names) == 1:
            return names[0]
    raise LexageError(
        f"{place}: which column holds the words? Give --word-column: {listed(varied)}"
    )


def choose_value_column(
    columns: Sequence[str], numeric: Sequence[str], place: str, wanted: str | None, measure: str
) -> str:
    if wanted is not None:
        return named_column(wanted, columns, place, "--value-column")
    if not numeric:
        raise LexageError(f"{place}: no column holds numbers; its columns are {listed(columns)}")
    parts = {name: set(name_key(name).split()) for name in numeric}
    asked = set(name_key(measure).split())
    ratings = [n for n in numeric if not any(map(NOT_RATINGS.fullmatch, parts[n] - asked))]
    averages = [name for name in ratings if parts[name] and parts[name] <= AVERAGE_NAMES]
    named = [name for name in ratings if asked <= parts[name]]
    ages = [n for n in ratings if measure == "age" and any(map(AGE_NAMES.fullmatch, parts[n]))]
    # Beside `rating`, a column called `age` may well be the rater's, so neither is assumed.
    likeliest = list(numeric) if len(numeric) == 1 else ages or [*named, *averages] or ratings
    if len(likeliest) == 1:
        return likeliest[0]
    candidates = listed(dict.fromkeys([*likeliest, *ratings, *numeric]))
    hint = "; or --layout wide, if each is a rater or a word" if len(likeliest) > 2 else ""
    raise LexageError(
        f"{place}: which column holds the ratings? Give --value-column: {candidates}{hint}"
    )


def choose_raters_column(
    cells: pl.DataFrame, values: str, place: str, wanted: str | None
) -> str | None:
    """The column that says how many people rated each word: `n`, `AoA.N`, `OccurNum`."""

    def holds_counts(name: str) -> bool:
        # Coltheart's N, a count of neighbours, is told apart by its zeros.
        given = cells[name].filter(cells[name] != "")
        return len(given) > 0 and bool(given.str.contains(r"^[1-9]\d*(?:[.,]0+)?$").all())

    if wanted is not None:
        name = named_column(wanted, cells.columns, place, "--raters-column")
        if not holds_counts(name):
            raise LexageError(f"{place}: column {name!r} must hold whole numbers of 1 or more")
        return name
    named = _beside(values, cells.columns, RATERS_NAMES, FILLER_NAMES)
    return named if named and holds_counts(named) else None


def choose_spread_column(numeric: Sequence[str], values: str) -> str | None:
    return _beside(values, numeric, SPREAD_NAMES, set())


def _beside(values: str, columns: Sequence[str], marks: set[str], fillers: set[str]) -> str | None:
    """The one column whose name adds only such words to parts of the value column's name."""
    own = set(name_key(values).split())
    added = {name: set(name_key(name).split()) - own - fillers for name in columns}
    found = [name for name, parts in added.items() if parts and parts <= marks]
    return found[0] if len(found) == 1 else None


def named_column(wanted: str, columns: Sequence[str], place: str, option: str) -> str:
    matches = [name for name in columns if name == wanted] or [
        name for name in columns if name_key(name) == name_key(wanted)
    ]
    if len(matches) != 1:
        raise LexageError(f"{place}: no column {wanted!r}; {option} can be {listed(columns)}")
    return matches[0]


def listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names)


@contextmanager
def without_options() -> Iterator[None]:
    """For a file that is one of several, so that no option says how to read it."""
    try:
        yield
    except LexageError as error:
        cause = str(error).replace("--value-column", "the column")
        cause = cause.replace("Give --word-column", "Call it 'word'")
        cause = cause.replace("choose a --sheet from", "save one sheet alone, of")
        raise LexageError(cause) from error
