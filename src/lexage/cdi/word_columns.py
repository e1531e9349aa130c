"""Telling a sheet's words from its notes, totals and background questions."""

import re
from collections.abc import Mapping

import polars as pl

from lexage.cdi.choices import Choices
from lexage.cdi.codes import Codes, Mark
from lexage.cdi.forms import bundled_forms
from lexage.cdi.sheets import columns_for, key
from lexage.errors import LexageError
from lexage.files.columns import listed, named_column
from lexage.files.tables import Table
from lexage.progress import counted, log

_SUMS_AND_NOTES = re.compile(
    r"(.* )?((sub)?totals?|score|percentile|notes?|comments?|remarks?)( .*)?|column \d+"
    r"|sounds|animals|vehicles|toys|clothing|household|places|pronouns|quantifiers|locations"
    r"|food (and )?drink|body parts|furniture (and )?rooms|games (and )?routines|\w+ (words|verbs)"
)
# Questions about the child, whose answers may look like ticks. Among the words, they are words.
_BACKGROUND = re.compile(
    r"(.* )?(sum|norming|\w*lingual|preterm|premature|gestation\w*|birth|first ?born|siblings?"
    r"|twins?|ses|income|education|college|ethnicity|race|daycare|consent\w*|exclu\w+|inclu\w+"
    r"|group|conditions?|cohort|site|lab|id|diagnos\w+|developing|zygosity|born|exposures"
    r"|combin\w+|(fe)?male|hearing|infections?|asd|autism|boolean)( .*)?|(is|has) \w.*"
)
FEW_CODES = 3


def is_answer_like(cells: pl.DataFrame, codes: Codes) -> dict[str, bool]:
    """Whether at least half of a column's cells are blank or known codes."""
    marks = codes.read(pl.concat(cells.get_columns())).reshape(cells.width, -1)
    return dict(zip(cells.columns, ((marks != Mark.UNKNOWN).mean(1) >= 0.5).tolist(), strict=True))


def word_columns(
    table: Table, roles: Mapping[str, str], is_like: Mapping[str, bool], choices: Choices
) -> list[str]:
    """None, if the sheet has only scores."""
    columns = table.cells.columns
    if choices.words is not None:
        ends = (named_column(n, columns, table.place, "--words") for n in _ends(choices.words))
        first, last = sorted(map(columns.index, ends))
        return columns[first : last + 1]
    free = [name for name in columns if name not in roles.values()]
    # A bundled form's words are followed by its questions on grammar or gestures.
    if span := next(filter(None, (form.span(columns) for form in bundled_forms())), None):
        return columns[span]
    if choices.instrument is not None:
        return free if any(is_like[name] for name in free) else []
    if {"study name", "administration id"} <= set(map(key, columns)):
        raise LexageError(
            f"{table.place}: which columns of this Web-CDI form are words? Give its --instrument, "
            "or --words FIRST:LAST"
        )

    totals = [
        n for role in ("production", "comprehension", "score") for n in columns_for(role, free)
    ]
    named = [n for n in free if n not in totals and not _SUMS_AND_NOTES.fullmatch(_plain_key(n))]
    plain = [name for name in named if not _BACKGROUND.fullmatch(_plain_key(name))]
    like = [named.index(n) for n in plain if is_like[n] or _has_few_numbers(table, n)]
    if not like or (totals and _are_too_few(table, totals, len(like))):
        return []
    # A column among the words that has a few strange codes is a word, and is refused for them.
    between = named[like[0] : like[-1] + 1]
    words = [n for n in between if is_like[n] or (n in plain and _has_few_codes(table, n))]
    if others := [name for name in free if name not in words and not name.startswith("column ")]:
        log.info("%s: not words: %s", table.place, listed(others[:20]) + " …" * (len(others) > 20))
    log.info("%s, from %r to %r", counted(len(words), "word"), words[0], words[-1])
    return words


def _ends(span: str) -> list[str]:
    if len(ends := span.split(":")) != 2:
        raise LexageError(
            f"--words needs the first and last word's columns as FIRST:LAST, not {span!r}"
        )
    return ends


def _plain_key(name: str) -> str:
    """A homonym's second column is renamed on reading."""
    return re.sub(r"(.) column \d+$", r"\1", key(name))


def _are_too_few(table: Table, totals: list[str], words: int) -> bool:
    """Whether the sheet's own totals are more than such columns could add up to."""
    scores = table.cells.select(
        pl.col(totals).cast(pl.Float64, strict=False).median()
    ).max_horizontal()
    return words < 10 and (words < 2 or (scores[0] or 0) > words)


def _has_few_codes(table: Table, name: str) -> bool:
    cells = table.cells[name]
    return cells.filter(cells != "").n_unique() <= FEW_CODES


def _has_few_numbers(table: Table, name: str) -> bool:
    """At either end of the words, an easy one may be all 2s."""
    return bool(table.cells[name].is_in(["", "0", "1", "2"]).all())
