"""Category production: are the exemplars that people name most the nearest to the label?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.files.numbers import is_number
from lexage.memory.contenders import Contenders, Spaces
from lexage.memory.result import TaskResult
from lexage.ratings.tasks import Sheet, TableLike
from lexage.resampling.assess import assess
from lexage.resampling.measures import Array, correlation, unique_variance

FEWEST_EXEMPLARS = 3
FEWEST_TO_RESAMPLE = 10  # categories; with fewer, exemplars are resampled


def category_task(
    task: TableLike,
    spaces: Spaces,
    *,
    dimensions: int | Sequence[int] | None = None,
    cue_column: str | None = None,
    word_column: str | None = None,
    value_column: str | None = None,
    lang: str | None = None,
    seed: int = 0,
    **reading: Any,
) -> TaskResult:
    """`r`: Spearman's correlation within each category, averaged by its number of exemplars.

    `task` has `category`, `exemplar` and `frequency`. With several spaces, `unique_variance` is
    what each adds to the R² of all the others, and `percent_gain` is that as a share of theirs.
    """
    contenders = Contenders.load(spaces, dimensions, lang)
    pairs = read_categories(task, contenders.lang, cue_column, word_column, value_column, **reading)
    cosines = contenders.word_cosines(pairs["category"], pairs["exemplar"])
    known = pl.lit(pl.Series(contenders.shared(~np.isnan(cosines), "exemplar")))
    frequencies = pl.col("frequency").filter("known")
    can_rank = (frequencies.len() >= FEWEST_EXEMPLARS) & (frequencies.n_unique() > 1)
    marked = pairs.with_columns(known=known)
    used = marked.select(pl.col("known") & can_rank.over("category")).to_series().to_numpy()
    if not used.any():
        raise LexageError(
            f"no category has {FEWEST_EXEMPLARS} known exemplars that differ in frequency"
        )

    kept = pairs.filter(used)
    ranks = _ranks(np.vstack([kept["frequency"], cosines[:, used]]), kept["category"])
    produced, predicted = ranks[0], ranks[1:]
    measures = {"r": correlation(predicted, produced)}
    if len(predicted) > 1:
        measures["unique_variance"], measures["percent_gain"] = unique_variance(predicted, produced)
    category = kept["category"].rank("dense").to_numpy() - 1
    size = np.bincount(category)
    units = category if len(size) >= FEWEST_TO_RESAMPLE else np.arange(kept.height)
    counts = {"n": kept.height, "skipped": (~used).sum(), "categories": len(size)}
    tables = assess(contenders.names, measures, units, seed, **counts)

    within = np.full(cosines.shape, np.nan)
    within[:, used] = [
        (np.bincount(category, row * produced) / size)[category] for row in predicted
    ]
    items = contenders.items(
        pairs.with_columns(skipped=~used), cosine=cosines, category_r=within.round(6)
    )
    return TaskResult("category", *tables, items)


def _ranks(values: Array, categories: pl.Series) -> Array:
    """Standardised in each category, or else its size alone would make them correlate."""
    rank = pl.all().rank()
    scores = ((rank - rank.mean()) / rank.std(ddof=0)).over(pl.lit(categories)).fill_nan(0)
    return pl.DataFrame(values, orient="col").select(scores).to_numpy().T


def read_categories(
    task: TableLike,
    lang: str,
    labels: str | None = None,
    words: str | None = None,
    values: str | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """`category`, `exemplar` and `frequency`."""
    sheet = Sheet.read(task, lang, labels or "category", **reading)
    table = sheet.table
    of_words = set(table.cells.columns) - set(table.numeric)
    names = ["cat(?:egory)? ?(?:name|label)", "category", "label|cue"]
    sheet.choose("category", labels, "--cue-column", names, of_words)
    names = ["exemplar", "(?:category )?member|response", "word|item"]
    sheet.choose("exemplar", words, "--word-column", names, of_words)
    names = ["prod(?:uction)? ?freq(?:uency)?", "freq|frequency|count|n|total"]
    # Norms list a corpus frequency too. Only that can be 0 or blank for a word that was produced.
    cell = pl.col(table.numeric)
    shares = table.cells.select((is_number(cell) & cell.str.contains("[1-9]")).mean())
    counts = [name for name in sheet.matching("|".join(names)) if name in table.numeric]
    best = max((shares[name][0] for name in counts), default=0)
    likely = [
        name for name in counts if shares[name][0] == best or name in sheet.matching(names[0])
    ]
    sheet.choose("frequency", values, "--value-column", names, likely)
    return sheet.counted_pairs()
