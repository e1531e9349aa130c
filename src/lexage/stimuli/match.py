"""From a design to lists of matched words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import listed
from lexage.files.output import write_workbook
from lexage.files.saved import PathLike
from lexage.progress import counted, log
from lexage.stimuli.balance import balance, largest_differences
from lexage.stimuli.catalogue import ABOUT_AGES, Catalogue
from lexage.stimuli.design import Design
from lexage.stimuli.factors import Control, Split, read_controls, read_splits
from lexage.stimuli.pool import CELL, LEMMA, candidates, cell_names, in_cells
from lexage.stimuli.problem import Problem
from lexage.stimuli.shortfall import shortfall
from lexage.stimuli.solve import solve
from lexage.stimuli.sources import sources
from lexage.stimuli.word_lists import LONG_SHEET, word_list

ALWAYS_REPORTED = ("zipf", "letters", "syllables", "pos", "old20")
MOST_CONDITIONS = 64
ITEM, MATCH = "item", "match"


@dataclass(frozen=True)
class Stimuli:
    """`table` has a row per word: `set`, `condition`, `word` and the design's variables.

    `balance` compares the conditions on those and on the other bundled variables. `unmatched` has
    the user's items that got no match. `is_largest` says that no more sets can exist.
    """

    table: pl.DataFrame
    balance: pl.DataFrame
    sources: pl.DataFrame
    unmatched: list[str]
    is_largest: bool

    @property
    def wide(self) -> pl.DataFrame:
        """A row per set: each condition's word, and then their variables."""
        parts = self.table.partition_by("condition", as_dict=True)
        columns = (
            rows[column].alias(name if column == "word" else f"{column} ({name})")
            for column in self.table.columns[2:]
            for (name,), rows in parts.items()
        )
        return self.table.select("set").unique(maintain_order=True).with_columns(columns)

    @property
    def differences(self) -> pl.DataFrame:
        """Each `variable`'s `role`, and its `largest` standardised difference between conditions.

        That is empty if it has no finite value, as when a split is by category.
        """
        return largest_differences(self.balance)

    @property
    def summary(self) -> str:
        """Those differences, and what to cite."""
        lines = [
            f"largest standardised differences, {rows['role'][0]}: "
            + ", ".join(f"{name} {largest:.2f}" for name, _, largest in rows.iter_rows())
            for rows in self.differences.drop_nulls().partition_by("role")
        ]
        return "\n".join([*lines, *(f"{name}: {source}" for name, source in self.sources.rows())])

    def save(self, workbook: PathLike) -> None:
        """Every table, each on a sheet."""
        if Path(workbook).suffix.lower() != ".xlsx":
            raise LexageError(f"{workbook}: must end in .xlsx; for CSV, use .table.write_csv")
        sheets = {
            LONG_SHEET: self.table,
            "wide": self.wide,
            "balance": self.balance,
            "sources": self.sources,
        }
        if self.unmatched:
            sheets["unmatched"] = pl.DataFrame({"word": self.unmatched})
        write_workbook(sheets, Path(workbook))


def match(design: PathLike | Design | dict[str, Any] | None = None, **options: Any) -> Stimuli:
    """Choose sets of words that differ as `split` says, and are alike as `control` says.

        lexage.match(split="age=2:6,10:20", control={"letters": 0, "zipf": 0.1}, n=50)

    `design` is a TOML file. `options` are the fields of `Design`, and replace the file's.
    """
    design = Design.read(design, **options)
    catalogue = Catalogue.of(design)
    splits = [replace(s, variable=catalogue.resolve(s.variable)) for s in read_splits(design.split)]
    controls = [
        replace(c, variable=catalogue.resolve(c.variable)) for c in read_controls(design.control)
    ]
    items = word_list(design.items, catalogue.lang)
    conditions = _conditions(design, splits, controls, items)
    roles = {s.variable: "split" for s in splits} | {c.variable: "control" for c in controls}
    shown = _shown(design, catalogue, list(roles), splits)

    pool = catalogue.with_variables(
        candidates(design, catalogue, shown, items),
        [*(s.variable for s in splits), *(n for n in shown if n in ABOUT_AGES)],
    )
    pool = in_cells(pool, splits, _measure(catalogue) if design.separate_ages else None)
    if design.allow_same_lemma:
        pool = pool.with_columns(pl.col("word").alias(LEMMA))
    pool = catalogue.with_variables(pool, shown).select("word", CELL, LEMMA, *shown)
    if len(items):
        own = catalogue.with_variables(items.to_frame("word"), shown)
        own = own.with_columns(pl.lit(0).alias(CELL), ("item " + pl.col("word")).alias(LEMMA))
        pool = pl.concat([own, pool.with_columns(pl.col(CELL) + 1)], how="diagonal_relaxed")

    problem = Problem.of(pool, len(conditions), controls)
    found = solve(problem, design.n, np.random.default_rng(design.seed))
    if len(found.sets) < (design.n or 1):
        raise LexageError(shortfall(pool, conditions, controls, found, design.n, design.seed))
    sets = problem.rows[found.sets]
    sets = sets[sets[:, 0].argsort()] if len(items) else sets
    table = pool[sets.ravel()].select(
        pl.int_range(pl.len()).alias("set") // len(conditions) + 1,
        pl.Series("condition", conditions * len(sets)),
        "word",
        *shown,
    )
    unmatched = items.filter(~items.is_in(table["word"].implode())).to_list()
    if unmatched and design.n is None:
        log.warning("no match for %s: %s", counted(len(unmatched), "item"), ", ".join(unmatched))
        log.warning("%s", shortfall(pool, conditions, controls, found, len(items), design.seed))
    elif design.n is None:
        limit = "the most that exist" if found.is_largest else f"and at most {found.most:,} exist"
        log.info("%s, %s", counted(len(sets), "set"), limit)

    free = [*catalogue.from_lexicon[:1], *ALWAYS_REPORTED]
    roles |= {name: "free" for name in free if name not in roles}
    _warn_of_estimates(design, catalogue, table, roles)
    return Stimuli(
        table,
        balance(catalogue.with_variables(table, list(roles)), roles),
        sources(catalogue, shown, design.ratings is not None),
        unmatched,
        found.is_largest,
    )


def _conditions(
    design: Design, splits: Sequence[Split], controls: Sequence[Control], items: pl.Series
) -> list[str]:
    variables = [split.variable for split in splits] + [control.variable for control in controls]
    if twice := sorted({name for name in variables if variables.count(name) > 1}):
        raise LexageError(f"the design has {listed(twice)} twice; split by it or control it, once")
    if design.items is not None and not len(items):
        raise LexageError("the list of --items is empty")
    if np.prod([len(split.levels) for split in splits], dtype=float) > MOST_CONDITIONS:
        raise LexageError(f"a design may have at most {MOST_CONDITIONS} conditions")
    conditions = [ITEM] * bool(len(items)) + (cell_names(splits) if splits else [MATCH])
    if len(conditions) < 2:
        raise LexageError(
            "give two levels, as in --split age=2:6,10:20, or --items to find matches for"
        )
    if len({*conditions, "set"}) <= len(conditions):
        raise LexageError(
            f"each condition needs a name of its own, other than set: {listed(conditions)}"
        )
    return conditions


def _measure(catalogue: Catalogue) -> str:
    return catalogue.lexicon.measure if catalogue.lexicon else "age"


def _shown(
    design: Design, catalogue: Catalogue, variables: list[str], splits: Sequence[Split]
) -> list[str]:
    """The design's variables, with what a reader needs to judge its ages."""
    measure, added = _measure(catalogue), []
    if design.separate_ages:
        if design.items is not None or not any(
            s.variable == measure and s.levels[1:] for s in splits
        ):
            raise LexageError(f"--separate-ages needs a --split by {measure}, and no --items")
        added = [catalogue.resolve(name) for name in ("low", "high")]
        if any((name in catalogue.own) != (measure in catalogue.own) for name in added):
            raise LexageError(f"--separate-ages needs {measure}, low and high from one source")
    if measure in variables and measure not in catalogue.own:
        added.append("basis")
    return list(dict.fromkeys([*variables, *added]))


def _warn_of_estimates(
    design: Design, catalogue: Catalogue, table: pl.DataFrame, roles: dict[str, str]
) -> None:
    is_human = design.ratings is not None and design.rated_only
    if roles.get("age") == "split" and "basis" in table and catalogue.is_bundled and not is_human:
        log.warning(
            "Bundled ages are estimates that draw on frequency and length. To separate age from "
            "frequency, give human ratings with --ratings FILE --rated-only."
        )
