"""The English age lists on one scale of years, less the ratings that are absurdly late.

Kuperman's raters were American adults in 2012. They date a British word, or a new one, by when
they themselves met it, and a function word by when they could first explain it.
"""

from pathlib import Path

import numpy as np
import polars as pl
from age_lists import age_list
from sklearn.isotonic import IsotonicRegression

from lexage import Exposure, Ratings
from lexage.exposure.describe import describe
from lexage.language.dictionary import headwords
from lexage.language.lemmas import is_function_word

AMERICAN = ("kuperman", "cortese", "schock")
BRITISH = ("glasgow", "bristol", "gilhooly", "bird", "morrison")
# A list that does not give its numbers of raters counts as one of Kuperman's usual panels.
USUAL_RATERS = 19
# Years by which two countries' lists seldom differ by chance.
FOREIGN_GAP = 3.0
# A word in this many transcripts of speech to children is no later than nearly all words that are
# heard as widely. A function word is no later than half of them.
HEARD_IN, BANDS = 30, 12
CONTENT_QUANTILE, FUNCTION_QUANTILE = 0.95, 0.5
# A new word is in common use, and this much commoner in Zipf today than in the corpus.
COMMON_ZIPF, NEWNESS = 3.5, 0.9
END_OF_CHILDHOOD = 12


def in_years(data: Path) -> pl.DataFrame:
    """`list`, `word`, `age`, `n` and `sense_gap`, each list equated to Kuperman's by percentile."""
    lists = {name: age_list(data, name).summary for name in AMERICAN + BRITISH}
    anchor, tables = lists["kuperman"].select("word", years="mean"), []
    for name, own in lists.items():
        shared, levels = own.join(anchor, on="word"), np.linspace(0.005, 0.995, 25)
        points = [np.quantile(shared[column], levels) for column in ("mean", "years")]

        def equated(values: pl.Series, points: list[np.ndarray] = points) -> pl.Series:
            return pl.Series(np.interp(values, *points)).fill_nan(None)

        mean, gap = own["mean"], own["sense_gap"]
        age = mean if name == "kuperman" else equated(mean)
        gap = equated(mean + gap / 2) - equated(mean - gap / 2)
        n = pl.col("n").fill_null(USUAL_RATERS)
        tables.append(own.select(list=pl.lit(name), word="word", age=age, n=n, sense_gap=gap))
    table = pl.concat(tables)
    # Spellings are pooled. An inflection's rating is not its lemma's, so it stays apart.
    main = headwords(table["word"], "en", table["word"])
    return table.with_columns(word=main)


def pool(rows: pl.DataFrame) -> pl.DataFrame:
    mean = (pl.col("age") * pl.col("n")).sum() / pl.sum("n")
    by_word = rows.sort("word", "list", "age").group_by("word", maintain_order=True)
    return by_word.agg(mean=mean, n=pl.sum("n"), sense_gap=pl.max("sense_gap"))


def without_foreign_ratings(rows: pl.DataFrame) -> pl.DataFrame:
    """Where the British lists are years earlier (lorry), only they count."""
    is_british = pl.col("list").is_in(BRITISH)
    british, american = (pool(rows.filter(side)) for side in (is_british, ~is_british))
    both = british.join(american, on="word")
    foreign = both.filter(pl.col("mean_right") - pl.col("mean") > FOREIGN_GAP)["word"]
    return rows.filter(is_british | ~pl.col("word").is_in(foreign.implode()))


def without_new_words(pooled: pl.DataFrame, exposure: Exposure) -> pl.DataFrame:
    """The raters of app were grown up before it was coined, so the model dates it instead."""
    table = describe(exposure, pooled["word"], ["usage", "dictionary"]).table
    in_corpus = (table["uses"].exp() / exposure.stages["words"][-1]).log10() + 9
    is_new = (table["lemma_zipf"] > COMMON_ZIPF) & (table["lemma_zipf"] - in_corpus > NEWNESS)
    return pooled.filter(~is_new | (pl.col("mean") <= END_OF_CHILDHOOD))


def ceilings(pooled: pl.DataFrame, exposure: Exposure) -> pl.DataFrame:
    """`word` and the latest `ceiling` that is believable, for words that children often hear."""
    heard = exposure.usage.filter(pl.col("range_childes") >= HEARD_IN)
    heard = heard.select("word", heard=pl.col("range_childes").log())
    rated = heard.join(pooled, on="word").sort("heard", "word")

    def curve(quantile: float) -> pl.Series:
        bands = rated.group_by(band=pl.int_range(pl.len()) * BANDS // pl.len())
        points = bands.agg(pl.median("heard"), pl.col("mean").quantile(quantile)).sort("band")
        falling = IsotonicRegression(increasing=False, out_of_bounds="clip")
        return pl.Series(falling.fit(points["heard"], points["mean"]).predict(heard["heard"]))

    lower = pl.when(is_function_word(pl.col("word"), "en")).then(curve(FUNCTION_QUANTILE))
    return heard.select("word", ceiling=lower.otherwise(curve(CONTENT_QUANTILE)))


def pooled_ages(data: Path, exposure: Exposure) -> tuple[Ratings, pl.DataFrame]:
    """The ratings to fit, and the ceilings that they obey."""
    pooled = without_new_words(pool(without_foreign_ratings(in_years(data))), exposure)
    limits = ceilings(pooled, exposure)
    summary = pooled.join(limits, on="word", how="left", maintain_order="left")
    summary = summary.with_columns(mean=pl.min_horizontal("mean", "ceiling"), unit=pl.lit("years"))
    provenance = {"lists": AMERICAN + BRITISH, "word_column": "word", "words": summary.height}
    return Ratings(summary, f"pooled {summary.height:,} words", provenance), limits
