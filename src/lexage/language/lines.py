"""Which line breaks end a paragraph or a sentence, in prose, wrapped prose, lists and verse."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

FULL_LINE = 0.8  # of the longest
VERSE_WIDTH, VERSE_LINES, MOST = 90, 3, 0.8


class Shape(IntEnum):
    """What a token says about the boundaries around it."""

    OTHER = 0
    LOWER_CASE = 1
    ABBREVIATION = 2  # or an initial: a full stop after it ends no sentence
    PAUSE = 3  # a comma, colon or dash
    FULL_STOP = 4
    STOP = 5
    WEAK_STOP = 6  # `?”` or `...`: the sentence goes on if lower case follows
    LINE_BREAK = 7
    BLANK_LINE = 8


def line_ends(
    shapes: NDArray[np.uint8],
    widths: NDArray[np.uint32],
    breaks: NDArray[np.int64],
    broken_words: NDArray[np.int64],
    text_starts: NDArray[np.int64],
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each break: whether it ends a paragraph, and whether that leads into the next (`said:`).

    Every break ends one, except in hard-wrapped text, which has sentence punctuation and yet ends
    most lines without. In other prose, an unfinished line runs on if the next word would not fit.
    """
    first_lines = np.searchsorted(breaks, text_starts)
    line_starts = np.append(0, breaks[:-1] + 1)

    def per_text(values: NDArray[Any], how: np.ufunc = np.add) -> NDArray[np.int64]:
        totals = how.reduceat(values, first_lines, dtype=np.int64)
        return np.repeat(totals, np.diff(first_lines, append=len(breaks)))

    def per_line(values: NDArray[Any]) -> NDArray[np.int64]:
        return np.add.reduceat(values, line_starts, dtype=np.int64)

    is_blank, after_pause = shapes[breaks] == Shape.BLANK_LINE, shapes[breaks - 1] == Shape.PAUSE
    is_stop = (shapes >= Shape.FULL_STOP) & (shapes <= Shape.WEAK_STOP)
    after_stop = ~is_blank & is_stop[breaks - 1]
    hidden = np.bincount(np.searchsorted(breaks, broken_words), minlength=len(breaks))
    singles, lines = per_text(~is_blank + hidden), per_text(hidden + 1)
    width = per_line(widths) - widths[breaks]
    widest = per_text(width, np.maximum)

    # Lines of verse end in punctuation or start with capitals. Wrapped lines seldom do either.
    ends_marked = per_text(after_stop | (after_pause & ~is_blank)) >= MOST * singles
    starts_small = shapes[line_starts] == Shape.LOWER_CASE
    has_case = 3 * per_text(per_line(shapes == Shape.LOWER_CASE)) > per_text(
        np.diff(breaks, prepend=-1)
    )
    has_capitals = has_case & (per_text(starts_small) == 0)
    is_verse = (singles >= VERSE_LINES) & (widest <= VERSE_WIDTH) & (ends_marked | has_capitals)

    is_punctuated = 10 * per_text(per_line(is_stop)) >= singles
    is_wrapped = is_punctuated & (2 * per_text(after_stop) < singles)
    reach = width + np.roll(widths[line_starts], -1)
    is_heading = ~after_stop & (2 * reach * lines < per_text(width))
    is_full = is_punctuated & ~after_stop & (reach >= FULL_LINE * widest)
    runs_on = ((is_wrapped & ~is_heading) | is_full) & ~is_verse
    # Without blank lines, a line that ends with a stop is the only sign of a paragraph's end.
    ends_paragraph = is_blank | ~runs_on | (after_stop & (per_text(is_blank) == 1))
    leads_on = after_pause & ~is_verse
    leads_on[first_lines - 1] = False
    return ends_paragraph, leads_on
