"""Whether a text's figures can be trusted, from its totals."""

import polars as pl

SHORT = 50  # words
LOW_COVERAGE = 0.9
OK, EMPTY, OTHER_LANGUAGE = "ok", "empty", "other language"


def coverage() -> pl.Expr:
    """The share of words, other than names, that the lexicon has."""
    return (1 - pl.col("unknown") / (pl.col("words") - pl.col("names"))).fill_nan(None)


def why_unscored() -> pl.Expr:
    """The status of a text that gets no ages, or null."""
    words = pl.col("words") - pl.col("sure_names")
    is_foreign = (pl.col("strange") >= 0.35 * words) & (pl.col("function_words") < 0.3 * words)
    return pl.coalesce(
        "problem",
        pl.when(pl.col("words") + pl.col("numbers") == 0).then(pl.lit(EMPTY)),
        pl.when(is_foreign & (pl.col("unknown") > 0)).then(pl.lit(OTHER_LANGUAGE)),
    )


def status(has_function_words: bool) -> pl.Expr:
    """`ok`, or each flag that applies."""
    words = pl.col("words")
    per_sentence = words / pl.col("sentences")
    lacks_grammar = (pl.col("function_words") < 0.15 * words) & has_function_words
    is_list = (lacks_grammar | (per_sentence < 2)) & (12 * pl.col("stops") < words)
    is_list = (words >= 20) & (is_list | (per_sentence > 150))
    is_data = (pl.col("numbers") > 0.5 * words) | (pl.col("symbols") > 0.2 * words + 2)
    flags = {
        "short": words < SHORT,
        "low coverage": coverage() < LOW_COVERAGE,
        "not prose": is_list | is_data | (words == pl.col("names")),
    }
    raised = (pl.when(holds).then(pl.lit(name)) for name, holds in flags.items())
    listed = pl.concat_str(raised, separator=", ", ignore_nulls=True)
    return pl.coalesce(why_unscored(), listed.replace("", OK))
