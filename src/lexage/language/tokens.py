"""The one tokeniser: words, numbers and punctuation, with sentence and paragraph starts."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.language.normalise import APOSTROPHES, HYPHENS, INVISIBLES

_LETTERS = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}\u200c\u200d{INVISIBLES}]*"
_STOPS = r"[.!?…。！？؟।]"
_BREAKS = r"[\n\r\u0085\u2028\u2029]"
TOKEN = "|".join(
    [
        r"(?:https?://|www\.)\S*[\w/]",
        r"[0-9]+(?:[.,:][0-9]+)+",
        rf"{_LETTERS}(?:['{APOSTROPHES}{HYPHENS}-]{_LETTERS})*",
        # A closing quotation mark stays with its stop: later it could not be told from an opening.
        rf"""{_STOPS}+["'”’»)\]]*""",
        rf"{_BREAKS}\s*",
        rf"[^\s{INVISIBLES}]",
    ]
)
ABBREVIATIONS = """
mr mrs ms messrs mme mlle dr prof rev st sr jr capt col gen lt sgt gov mt vs cf fig figs eq vol
pp al approx ca inc ltd viz
""".split()


class Shape(IntEnum):
    """What a token says about the boundaries around it."""

    OTHER = 0
    LOWER_CASE = 1
    ABBREVIATION = 2  # or an initial: a full stop after it ends no sentence
    FULL_STOP = 3
    STOP = 4
    WEAK_STOP = 5  # `?”` or `...`: the sentence goes on if lower case follows
    LINE_BREAK = 6
    BLANK_LINE = 7


@dataclass(frozen=True)
class Tokens:
    """Some texts, end to end. Token `i` is `surfaces[ids[i]]`; the starts index `ids`."""

    surfaces: pl.Series
    ids: NDArray[np.uint32]
    follows_lower_case: NDArray[np.bool_]
    sentence_starts: NDArray[np.int64]
    paragraph_starts: NDArray[np.int64]
    text_starts: NDArray[np.int64]


def is_word(surfaces: pl.Expr) -> pl.Expr:
    """True of `dog`, `didn't` and `ice-cream`; false of numbers, addresses and punctuation."""
    return surfaces.str.contains(r"^\p{L}[^\p{N}./]*$")


def tokenise(texts: pl.Series) -> Tokens:
    """Hyphenated words and contractions stay whole. Nothing but white space is dropped."""
    # The added blank line ends each text's last paragraph.
    trimmed = texts.str.replace(rf"^[\s{INVISIBLES}]+", "").str.strip_chars_end()
    by_text = (trimmed + "\n\n").str.extract_all(TOKEN)
    lengths = by_text.list.len().to_numpy().astype(np.int64)
    flat = by_text.explode()
    surfaces = flat.unique(maintain_order=True)
    ids = flat.cast(pl.Enum(surfaces)).to_physical().to_numpy()
    surface_shapes = pl.select(_shape(pl.lit(surfaces))).to_series().to_numpy()
    shapes = surface_shapes[ids]

    text_starts = np.cumsum(lengths) - lengths
    kept = np.flatnonzero(shapes < Shape.LINE_BREAK)
    starts_paragraph = np.roll(_ends_paragraph(shapes, text_starts, lengths), 1)[kept]
    shapes = shapes[kept]
    before, two_before = np.roll(shapes, 1), np.roll(shapes, 2)
    starts_sentence = (
        starts_paragraph
        | (before == Shape.STOP)
        | ((before == Shape.FULL_STOP) & (two_before != Shape.ABBREVIATION))
        | ((before == Shape.WEAK_STOP) & (shapes != Shape.LOWER_CASE))
    )
    is_visible = surface_shapes < Shape.LINE_BREAK
    return Tokens(
        surfaces=surfaces.filter(is_visible),
        ids=(np.cumsum(is_visible) - 1).astype(np.uint32)[ids[kept]],
        follows_lower_case=(before == Shape.LOWER_CASE) & ~starts_paragraph,
        sentence_starts=np.flatnonzero(starts_sentence),
        paragraph_starts=np.flatnonzero(starts_paragraph),
        text_starts=np.searchsorted(kept, text_starts),
    )


def _shape(surface: pl.Expr) -> pl.Expr:
    is_initial = surface.str.contains(r"^\p{L}$") & ~surface.is_in(["I", "a"])
    cases = {
        Shape.BLANK_LINE: surface.str.count_matches(rf"\r\n|{_BREAKS}") > 1,
        Shape.LINE_BREAK: surface.str.contains(rf"^{_BREAKS}"),
        Shape.FULL_STOP: surface == ".",
        Shape.WEAK_STOP: surface.str.contains(rf"""^(?:\.\.|…|{_STOPS}+["'”’»)\]])"""),
        Shape.STOP: surface.str.contains(rf"^{_STOPS}"),
        Shape.ABBREVIATION: is_initial | surface.str.to_lowercase().is_in(ABBREVIATIONS),
        Shape.LOWER_CASE: surface.str.contains(r"^\p{Ll}"),
    }
    shapes = (pl.when(holds).then(int(shape)) for shape, holds in cases.items())
    return pl.coalesce(*shapes, int(Shape.OTHER)).cast(pl.UInt8)


def _ends_paragraph(
    shapes: NDArray[np.uint8], text_starts: NDArray[np.int64], lengths: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """Every line break ends a paragraph, except in hard-wrapped text.

    A text is hard-wrapped if it has sentence punctuation, and yet most of its lines end without.
    """

    def per_text(holds: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.add.reduceat(holds, text_starts, dtype=np.int64)

    is_break, is_blank = shapes == Shape.LINE_BREAK, shapes == Shape.BLANK_LINE
    is_stop = (shapes >= Shape.FULL_STOP) & (shapes <= Shape.WEAK_STOP)
    after_stop = is_break & np.roll(is_stop, 1)
    breaks = per_text(is_break)
    is_wrapped = (2 * per_text(after_stop) < breaks) & (10 * per_text(is_stop) >= breaks)
    # Without blank lines, a line that ends with a stop is the only sign of a paragraph's end.
    lacks_blanks = per_text(is_blank) == 1
    return np.asarray(
        is_blank
        | (is_break & np.repeat(~is_wrapped, lengths))
        | (after_stop & np.repeat(lacks_blanks, lengths))
    )
