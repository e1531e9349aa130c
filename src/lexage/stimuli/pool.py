"""The words that a design may choose from, each with its variables and its condition."""

import re
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
import polars as pl

from lexage.corpus.conditions import labels, renamed, satisfied
from lexage.errors import LexageError
from lexage.progress import counted, log
from lexage.stimuli.catalogue import Catalogue
from lexage.stimuli.design import Design
from lexage.stimuli.factors import Split
from lexage.stimuli.unwanted import has_slurs, is_name, is_slur
from lexage.stimuli.variables import lemmas
from lexage.stimuli.word_lists import word_list

PLAIN_WORD = r"^[\p{L}\p{M}]+$"
# Columns that no variable can be called, since a name is stripped of spaces.
CELL, LEMMA = " cell", " lemma"


def candidates(
    design: Design, catalogue: Catalogue, variables: list[str], items: pl.Series
) -> pl.DataFrame:
    """The words that pass the filters, in alphabetical order."""
    lang, lexicon = catalogue.lang, catalogue.lexicon
    entries = lexicon.entries["word"] if lexicon else pl.Series("word", [], pl.String)
    has_ages = any(
        name in catalogue.from_lexicon and name not in catalogue.own for name in variables
    )
    if design.include is not None:
        words = word_list(design.include, lang)
    else:
        # An inflection has its lemma's age, so a frequency list's forms would only repeat words.
        own = [] if has_ages else [table.words for table in catalogue.tables]
        words = pl.concat([entries, *own]).unique()
        words = words.filter(words.str.contains(PLAIN_WORD))
    rows = words.sort().to_frame("word")
    if design.rated_only and not (lexicon and lexicon.measure in catalogue.own):
        if not lexicon:
            raise LexageError(f"--rated-only needs a --lexicon for language {lang!r}")
        known = catalogue.looked_up(rows["word"])
        rows = rows.filter(
            known["source"] == "ratings" if "source" in known else known["basis"] == "rated"
        )

    rows = rows.with_columns(lemmas(rows["word"], lang).alias(LEMMA))
    excluded, own_lemmas = (
        lemmas(listed, lang) for listed in (word_list(design.exclude, lang), items)
    )
    rows = rows.filter(
        ~pl.col(LEMMA).is_in(excluded.implode()),
        ~pl.col("word").is_in(items.implode()),
        ~pl.col(LEMMA).is_in(own_lemmas.implode()) | design.allow_same_lemma,
    )
    rows = _without_unwanted(rows, entries, design, lang)
    where, named = renamed(design.where, catalogue.resolve)
    for clause in where:
        if re.search(r"=\s*[\d.]*:[\d.]*$", clause):
            raise LexageError(f"--where {clause}: give a range by its ends, as 'zipf>=3, zipf<=4'")
    if where:
        rows = catalogue.with_variables(rows, named)
        rows = rows.filter(satisfied(rows, where))
    if rows.is_empty():
        raise LexageError("no word passes the filters")
    return rows


def _without_unwanted(
    rows: pl.DataFrame, entries: pl.Series, design: Design, lang: str
) -> pl.DataFrame:
    words = rows["word"]
    if not has_slurs(lang) and not (design.allow_slurs and design.allow_names):
        log.warning(
            "lexage lists no names or slurs for language %r; read your stimuli for them", lang
        )
    unwanted = {}
    if not design.allow_names:
        unwanted["name"] = is_name(words, words.is_in(entries.implode()), lang)
    if not design.allow_slurs:
        unwanted["slur"] = is_slur(words, lang)
    for kind, is_so in unwanted.items():
        if design.include is not None and is_so.any():
            some = ", ".join(words.filter(is_so)[:5])
            log.warning(
                "left out %s (%s); --allow-%ss keeps them",
                counted(int(is_so.sum()), f"likely {kind}"),
                some,
                kind,
            )
    return rows.filter(*(~is_so for is_so in unwanted.values()), True)


def cell_names(splits: Sequence[Split]) -> list[str]:
    each = ([split.label(level) for level in range(len(split.levels))] for split in splits)
    return [", ".join(parts) for parts in product(*each)]


def in_cells(rows: pl.DataFrame, splits: Sequence[Split], separated: str | None) -> pl.DataFrame:
    """The rows that are in some cell, with its number. `separated` is the split to pull apart."""
    cell = pl.repeat(0, rows.height, dtype=pl.Int64, eager=True)
    for split in splits:
        level = _levels(rows[split.variable], split)
        if split.variable == separated:
            level = _separated(rows, level, split)
        cell = cell * len(split.levels) + level
    return rows.with_columns(cell.alias(CELL)).drop_nulls(CELL)


def _levels(values: pl.Series, split: Split) -> pl.Series:
    if values.is_null().all():
        raise LexageError(f"no word that passes the filters has a value of {split.variable}")
    if values.dtype.is_numeric():
        tests = [values.cast(pl.Float64).is_between(*ends) for ends in split.ranges()]
    else:
        text, tests, seen = labels(values), [], set[str]()
        for level in split.levels:
            wanted = labels(pl.Series(level.written.split("|"))).fill_null("")
            for label in wanted:
                if label in seen:
                    raise LexageError(f"{label!r} is in two levels of {split.variable}")
                if label not in text:
                    known = ", ".join(text.drop_nulls().unique().sort()[:12])
                    raise LexageError(f"no word's {split.variable} is {label!r}; some are {known}")
                seen.add(label)
            tests.append(text.is_in(wanted.implode()))
    numbers = (pl.when(test).then(number) for number, test in enumerate(tests))
    return pl.select(pl.coalesce(numbers).cast(pl.Int64)).to_series()


def _separated(rows: pl.DataFrame, level: pl.Series, split: Split) -> pl.Series:
    """Keep the words whose intervals lie wholly on their side of a cut between each two levels.

    The cut is where the product of the shares that are kept is largest.
    """
    low, high = rows["low"], rows["high"]
    ranges = split.ranges()
    for earlier, later in pairwise(sorted(range(len(ranges)), key=ranges.__getitem__)):
        ends = high.filter(level == earlier).drop_nulls().sort().to_numpy()
        starts = low.filter(level == later).drop_nulls().sort().to_numpy()
        kept = np.searchsorted(ends, ends, "right") * (
            len(starts) - np.searchsorted(starts, ends, "right")
        )
        if not kept.any():
            raise LexageError(
                f"the intervals of {split.label(earlier)} and {split.label(later)} always overlap; "
                "move the levels apart, or leave out --separate-ages"
            )
        cut = ends[kept.argmax()]
        log.info(
            "intervals end by %g in %s, and start after it in %s",
            cut,
            *map(split.label, (earlier, later)),
        )
        crosses = ((level == earlier) & (high > cut)) | ((level == later) & (low <= cut))
        level = level.set((crosses | low.is_null() | high.is_null()).fill_null(True), None)
    return level
