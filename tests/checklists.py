"""Made-up checklists whose truth is known, in every layout."""

import numpy as np
import polars as pl

WORDS = ["mommy", "dog", "child", "no", "chicken", "chicken", "ice cream", "would"]
CATEGORIES = ["people", "animals", "people", "games", "animals", "food", "food", "verbs"]
AGES = np.array([12, 17, 21, 20, 23, 26, 25, 36.0])  # at which half the children say each
UNASKED, NO, UNDERSTANDS, PRODUCES = -1, 0, 1, 2


def planted_checklists(children=300, seed=0, gaps=0.03):
    """Children, and their marks. A word is understood five months before it is said."""
    random = np.random.default_rng(seed)
    about = pl.DataFrame(
        {
            "id": [f"c{number:03}" for number in range(children)],
            "age": random.integers(16, 31, children),
            "sex": random.choice(["F", "M"], children),
        }
    )
    lead = about["age"].to_numpy()[:, None] - AGES + random.logistic(0, 3, (children, len(AGES)))
    marks = (lead > -5).astype(int) + (lead > 0)
    marks[random.random(marks.shape) < gaps] = UNASKED
    return about, marks


def expected_answers(marks, measure="production"):
    least = PRODUCES if measure == "production" else UNDERSTANDS
    return np.where(marks == UNASKED, -1, marks >= least)


def wide_text(about, marks, codes=("0", "0", "1", "NA"), header=WORDS, separator=","):
    """`codes` are for no, understands, produces and not asked."""
    rows = [[*about.columns, *header]]
    rows += [
        [*map(str, who), *(codes[m] for m in own)]
        for who, own in zip(about.rows(), marks, strict=True)
    ]
    return "".join(separator.join(row) + "\n" for row in rows)


def long_frame(about, marks):
    child, item = np.indices(marks.shape).reshape(2, -1)
    mark = pl.lit(pl.Series(marks.ravel()).replace(UNASKED, None))
    return about[child].with_columns(
        item_id=pl.Series([f"item_{number + 1}" for number in item]),
        item_definition=pl.Series(WORDS).gather(item),
        category=pl.Series(CATEGORIES).gather(item),
        produces=mark == PRODUCES,
        understands=mark == UNDERSTANDS,
    )
