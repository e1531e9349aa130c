"""The spaces that take a task side by side, and their cosines on its items."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError
from lexage.files.saved import PathLike
from lexage.language.lemmas import lemmatise
from lexage.progress import counted, log
from lexage.spaces.meaning import text_vectors
from lexage.spaces.space import Space, unit_rows

SpaceLike = PathLike | Space
Spaces = SpaceLike | Iterable[SpaceLike] | Mapping[str, SpaceLike]
Cosines = NDArray[np.float64]

PAIRS_AT_ONCE = 256


@dataclass(frozen=True)
class Contenders:
    spaces: dict[str, Space]

    @classmethod
    def load(
        cls, given: Spaces, dimensions: int | Sequence[int] | None, lang: str | None
    ) -> Contenders:
        """Each LSA space takes part once for each of `dimensions`."""
        if isinstance(given, str | os.PathLike | Space):
            given = [given]
        sources = dict(given) if isinstance(given, Mapping) else _named(list(given))
        if not sources:
            raise LexageError("give at least one --space")
        # A file of vectors does not say its language, so it takes that of the others.
        spaces = {}
        for name, source in sorted(sources.items(), key=lambda named: _is_file(named[1])):
            spaces[name] = Space.load(source, lang)
            lang = spaces[name].lang
        sizes = [] if dimensions is None else np.ravel(dimensions).tolist()
        if sizes and all(space.model != "lsa" for space in spaces.values()):
            raise LexageError("--dimensions cuts LSA spaces, and none of these is one")
        swept: dict[str, Space] = {}
        for name in sources:
            if sizes and spaces[name].model == "lsa":
                swept |= {f"{name}:{size}": spaces[name].truncated(size) for size in sizes}
            else:
                swept[name] = spaces[name]
        return cls(swept)

    @property
    def lang(self) -> str:
        return next(iter(self.spaces.values())).lang

    @property
    def names(self) -> list[str]:
        return list(self.spaces)

    def cosines(
        self, left: pl.Series, right: pl.Series, phrases: tuple[bool, bool] = (True, True)
    ) -> Cosines:
        """A row per space and a column per pair, NaN where a side is unknown.

        `phrases` says which sides are words and phrases, and not texts.
        """
        sides = [
            (side.unique().sort(), side.rank("dense").to_numpy() - 1) for side in (left, right)
        ]
        (_, firsts), (_, seconds) = sides
        table = np.empty((len(self.spaces), len(left)))
        for cosines, space in zip(table, self.spaces.values(), strict=True):
            a, b = (
                unit_rows(text_vectors(space, texts, phrases=is_phrase))
                for (texts, _), is_phrase in zip(sides, phrases, strict=True)
            )
            for start in range(0, len(left), PAIRS_AT_ONCE):
                part = slice(start, start + PAIRS_AT_ONCE)
                cosines[part] = np.einsum("ij,ij->i", a[firsts[part]], b[seconds[part]])
        return table.round(6)  # so that equal vectors tie

    def word_cosines(self, left: pl.Series, right: pl.Series) -> Cosines:
        """A space that has one entry for both words (dog, dogs) knows nothing of the pair."""
        cosines = self.cosines(left, right)
        is_same = (lemmatise(left, self.lang) == lemmatise(right, self.lang)).to_numpy()
        return np.where(is_same & (cosines > 0.9999), np.nan, cosines)

    def shared(self, is_known: NDArray[np.bool_], noun: str) -> NDArray[np.bool_]:
        """The items that every space knows. `is_known` has a row per space."""
        shared, total = is_known.all(axis=0), counted(is_known.shape[1], noun)
        known = ", ".join(
            f"{name} knows {count:,}"
            for name, count in zip(self.spaces, is_known.sum(axis=1), strict=True)
        )
        if not shared.any():
            raise LexageError(
                f"none of the {total} can be used: {known}; check the language and the columns"
            )
        if not shared.all():
            log.warning(
                "skipped %s of %s for unknown words: %s", f"{(~shared).sum():,}", total, known
            )
        return np.asarray(shared)

    def items(self, rows: pl.DataFrame, **by_space: NDArray[np.generic]) -> pl.DataFrame:
        """`rows` once for each space, with its own row of each of these matrices as a column."""
        return pl.concat(
            rows.select(pl.lit(name).alias("space"), pl.all()).with_columns(
                pl.Series(column, values[i], nan_to_null=True)
                for column, values in by_space.items()
            )
            for i, name in enumerate(self.spaces)
        )


def _is_file(source: SpaceLike) -> bool:
    return not isinstance(source, Space) and Path(source).expanduser().is_file()


def _named(sources: list[SpaceLike]) -> dict[str, SpaceLike]:
    """By their last names, or where those repeat their whole paths, or else their places."""
    short = [s.model if isinstance(s, Space) else Path(s).resolve().name for s in sources]
    names = [
        name if short.count(name) == 1 or isinstance(source, Space) else str(source)
        for name, source in zip(short, sources, strict=True)
    ]
    return {
        name if names.count(name) == 1 else f"{name} ({place})": source
        for place, (name, source) in enumerate(zip(names, sources, strict=True), 1)
    }
