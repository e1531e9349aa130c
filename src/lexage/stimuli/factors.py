"""The variables of a design: those that split the words, and those that are held equal."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real
from typing import Any

from lexage.errors import LexageError

# `"age=2:6,10:20"`, a list of such, or `{"age": [(2, 6), (10, 20)]}`.
Factors = str | Sequence[str] | Mapping[str, Any] | None

DISTRIBUTION = "distribution"


@dataclass(frozen=True)
class Level:
    """A range, a number or categories, as `written`. `name` is the user's for it, if any."""

    written: str
    name: str | None = None

    def ends(self, variable: str) -> tuple[float, float]:
        low, colon, high = (part.strip() for part in self.written.partition(":"))
        try:
            ends = (float(low or "-inf"), float(high or "inf")) if colon else (float(low),) * 2
        except ValueError:
            ends = (math.nan, math.nan)
        if not ends[0] <= ends[-1]:
            raise LexageError(
                f"{variable} holds numbers, so {self.written!r} must be one, or a range from low "
                "to high such as 2:6 or 10:"
            )
        return ends[0], ends[-1]


@dataclass(frozen=True)
class Split:
    variable: str
    levels: tuple[Level, ...]

    def ranges(self) -> list[tuple[float, float]]:
        """Both ends count. Where two ranges meet, the lower one has the shared value."""
        ranges = [level.ends(self.variable) for level in self.levels]
        for lower, upper in pairwise(sorted(range(len(ranges)), key=ranges.__getitem__)):
            edge, (start, end) = ranges[lower][1], ranges[upper]
            if edge > start or edge == end:
                both = " and ".join(self.levels[level].written for level in (lower, upper))
                raise LexageError(f"the levels {both} of {self.variable} overlap")
            if edge == start:
                ranges[upper] = (math.nextafter(start, math.inf), end)
        return ranges

    def label(self, number: int) -> str:
        level = self.levels[number]
        return level.name or f"{self.variable}={level.written}"


@dataclass(frozen=True)
class Control:
    """Within a set no two words differ by more than `tolerance`.

    If `is_by_distribution`, the conditions have equal histograms, with bins of that width.
    """

    variable: str
    tolerance: float = 0
    is_by_distribution: bool = False


def read_splits(given: Factors) -> list[Split]:
    splits = []
    for variable, value in _pairs(given):
        if isinstance(value, Mapping):
            levels = [Level(_written(level), str(name)) for name, level in value.items()]
        elif isinstance(value, list | tuple):
            levels = [Level(_written(level)) for level in value]
        else:
            parts = (part.rpartition("=") for part in str(value or "").split(","))
            levels = [Level(level.strip(), name.strip() or None) for name, _, level in parts]
        if not levels or not all(level.written for level in levels):
            raise LexageError(
                f"--split {variable} needs its levels, as in age=2:6,10:20 or pos=noun,verb"
            )
        split = Split(variable, tuple(levels))
        if len({split.label(number) for number in range(len(levels))}) < len(levels):
            raise LexageError(f"--split {variable} has one level twice")
        splits.append(split)
    return splits


def read_controls(given: Factors) -> list[Control]:
    controls = []
    for variable, value in _pairs(_flattened(given) if isinstance(given, Mapping) else given):
        text = "" if value is None or value is True else str(value).strip().lower()
        named = re.fullmatch(f"(?:exact|({DISTRIBUTION}):?)?±?(.*)", text, re.DOTALL)
        assert named
        try:
            tolerance = float(named[2] or 0)
        except ValueError:
            tolerance = math.nan
        if not 0 <= tolerance < math.inf:
            raise LexageError(
                f"--control {variable} needs a tolerance such as 0.1, or exact, or {DISTRIBUTION}; "
                f"not {text!r}"
            )
        controls.append(Control(variable, tolerance, bool(named[1])))
    return controls


def _pairs(given: Factors) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        plain = {name: v.tolist() if hasattr(v, "tolist") else v for name, v in given.items()}
        return [(str(name).strip(), value) for name, value in plain.items()]
    texts = sorted(given) if isinstance(given, set) else given or []
    parts = (
        str(text).partition("=") for text in (texts if isinstance(texts, list | tuple) else [texts])
    )
    return [(name.strip(), value) for name, _, value in parts]


def _flattened(given: Mapping[str, Any], start: str = "") -> dict[str, Any]:
    """TOML reads `Conc.M = 0.2` as a table in a table."""
    parts = (
        _flattened(value, f"{start}{name}.")
        if isinstance(value, Mapping)
        else {start + name: value}
        for name, value in given.items()
    )
    return {name: value for part in parts for name, value in part.items()}


def _is_range(level: Any) -> bool:
    is_pair = isinstance(level, list | tuple) and len(level) == 2
    return is_pair and all(end is None or isinstance(end, Real) for end in level)


def _written(level: Any) -> str:
    """`[2, 6]` is a range, and `["noun", "verb"]` is either category."""
    if _is_range(level):
        return ":".join("" if end is None or math.isinf(end) else str(end) for end in level)
    if not isinstance(level, list | tuple):
        return str(level).strip()
    if not all(isinstance(category, str) for category in level):
        raise LexageError(f"a level must be a range such as [2, 6], or categories; not {level}")
    return "|".join(level)
