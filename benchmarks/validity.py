"""The bundled Lexicon beside Kuperman's ratings and the Age of Exposure authors' table.

    PYTHONPATH=recipes python benchmarks/validity.py DATA OUT

OUT is that of benchmarks/accuracy.py, whose out-of-fold estimates are reused. It needs spaCy's
en_core_web_lg.
"""

import logging
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from accuracy import held_out, published_table
from age_lists import age_list, rated_words
from sklearn.linear_model import LinearRegression

import lexage
from lexage.exposure.describe import describe
from lexage.files.output import write_table
from lexage.language.lemmas import lemmatise

TIMES = {"ELP": ("elp2007.csv", "Word", "RT"), "BLP": ("blp2012.csv", "string", "blp.rt")}


def coverage(data: Path, tables: dict[str, pl.Series], tagger: str | None) -> pl.DataFrame:
    """Of OneStopEnglish's running words that are not names, by the tagger or by lexage's rule."""
    with TemporaryDirectory() as folder:
        texts = data / "graded" / "onestopenglish.parquet"
        types = lexage.encode(texts, Path(folder, "corpus"), tagger=tagger).types
    types = types.filter(pl.col("is_word") & ~pl.col("is_name"))
    words, total = types["word"], types["count"].sum()
    found = {"lexage": lexage.ages(words)["age"].is_not_null()}
    for name, listed in tables.items():
        found[name] = words.is_in(listed.implode()) | lemmatise(words).is_in(listed.implode())
    rows = [
        (name, total, 100 * types["count"].filter(has).sum() / total) for name, has in found.items()
    ]
    return pl.DataFrame(rows, [f"names by {tagger or 'rule'}", "words", "percent"], orient="row")


def gains(table: pl.DataFrame, ages: list[str]) -> dict[str, float]:
    """R² of reaction times from length and two frequencies, and what each age adds to it."""
    base = table["letters", "subtlex", "zipf"].to_numpy()

    def r2(*columns: np.ndarray) -> float:
        x = np.column_stack([base, base**2, *columns])
        return LinearRegression().fit(x, table["time"]).score(x, table["time"])

    return {"n": table.height, "base_r2": r2()} | {age: r2(table[age]) - r2() for age in ages}


def main(data: Path, out: Path) -> None:
    logging.getLogger("lexage").setLevel(logging.ERROR)
    norms, kuperman, authors = (
        data / "norms" / "en",
        age_list(data, "kuperman"),
        published_table(data),
    )
    tables = {"Kuperman": kuperman.table["word"], "authors": authors["word"]}
    for tagger in ("en_core_web_lg", None):
        write_table(coverage(data, tables, tagger))

    counts = lexage.read_ratings(norms / "subtlex-us.txt", value_column="Lg10WF").table
    folds = held_out(out, "kuperman-default", kuperman)
    folds = folds.select("word", kuperman="rating", out_of_fold="value")
    rated, rows = rated_words(data), []
    for study, (file, words, values) in TIMES.items():
        times = lexage.read_ratings(norms / file, word_column=words, value_column=values).table
        table = times.rename({"rating": "time"}).join(counts.rename({"rating": "subtlex"}), "word")
        form = describe(lexage.Exposure.load(), table["word"], ["dictionary", "spelling"]).table
        found = lexage.ages(table["word"])
        table = table.with_columns(*form["letters", "zipf"], bundled=found["age"]).drop_nulls()
        table = table.join(authors.rename({"rating": "authors"}), "word", "left")
        is_unrated = ~pl.col("word").is_in(rated) & (pl.col("word") == lemmatise(table["word"]))
        groups = {
            "rated": (
                table.join(folds, "word").drop_nulls(),
                ["kuperman", "out_of_fold", "authors"],
            ),
            "unrated": (table.filter(is_unrated), []),
            "unrated, in both": (table.filter(is_unrated).drop_nulls(), ["authors"]),
        }
        for name, (subset, others) in groups.items():
            rows.append({"study": study, "words": name} | gains(subset, ["bundled", *others]))
    write_table(pl.DataFrame(rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
