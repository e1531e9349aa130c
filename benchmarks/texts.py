"""How well texts are scored, on the graded sets.

PYTHONPATH=recipes python benchmarks/texts.py DATA [PART...]
"""

import sys
import textwrap
from pathlib import Path
from zlib import crc32

import numpy as np
import polars as pl
from english_levels import fit, profile_of, read_clear
from scipy.stats import spearmanr

import lexage
from lexage.files.output import write_table
from lexage.reading.levels import FLOOR_PERCENTILE, age_of_lexile

FOLDS = 10
AGES = ["vocabulary_age", "reading_age", "difficulty"]


def graded(data: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet(data / "graded" / f"{name}.parquet")


def is_in_corpus(data: Path, texts: pl.Series) -> pl.Series:
    """Whether one of three runs of ten words is in the corpus, or in the older books."""

    def plain(column: pl.Series) -> pl.Series:
        return column.str.to_lowercase().str.replace_all("[^a-z]+", " ")

    runs = [plain(texts).str.split(" ").list.slice(at, 10).list.join(" ") for at in (10, 60, 110)]
    wanted = [run for run in pl.concat(runs) if run.count(" ") == 9]
    found = pl.concat(
        plain(pl.read_parquet(path)["text"]).str.extract_many(wanted, overlapping=True).explode()
        for path in (data / "corpora").glob("en*/*.parquet")
    )
    return pl.select(
        pl.any_horizontal(run.is_in(found.drop_nulls().implode()) for run in runs)
    ).to_series()


def clear(data: Path) -> pl.DataFrame:
    """Both models are fitted again in each fold."""
    table = read_clear(data)
    fold = np.array([crc32(b"f" + name.encode()) % FOLDS for name in table["id"]])
    lexile, difficulty, margin = np.zeros((3, table.height))
    for held_out in (fold == number for number in range(FOLDS)):
        model = fit(table.filter(~held_out))
        lexile[held_out], difficulty[held_out] = model.predict(
            profile_of(table["text"].filter(held_out))
        )
        margin[held_out] = model.margins[0]
    scores = lexage.score(table)
    floor = lexage.score(table, percentile=FLOOR_PERCENTILE)["vocabulary_age"].to_numpy()
    ages, truth = (
        np.maximum(age_of_lexile(lexile), floor),
        age_of_lexile(table["lexile"].to_numpy()),
    )
    is_covered = (age_of_lexile(lexile - margin) <= truth) & (
        truth <= age_of_lexile(lexile + margin)
    )
    tuning, seen = table["is_for_tuning"].to_numpy(), is_in_corpus(data, table["text"]).to_numpy()
    judged = table["difficulty"].to_numpy()
    subsets = {
        "untuned": ~tuning,
        "untuned, not in the corpus": ~tuning & ~seen,
        "in the corpus": seen,
        "all": fold >= 0,
    }
    return pl.DataFrame(
        {
            "excerpts": name,
            "n": own.sum(),
            "difficulty_r2": 1 - np.mean((difficulty - judged)[own] ** 2) / judged[own].var(),
            **{
                f"{c}_r2": np.corrcoef(scores[c].filter(own), judged[own])[0, 1] ** 2
                for c in ("flesch", "mean_age")
            },
            "reading_age_r": np.corrcoef(ages[own], truth[own])[0, 1],
            "mae": np.abs(ages - truth)[own].mean(),
            "in_range": is_covered[own].mean(),
        }
        for name, own in subsets.items()
    )


def levels(data: Path) -> pl.DataFrame:
    """Medians by level."""
    papers = pl.read_parquet(data / "corpora" / "en" / "oanc.parquet")
    papers = papers.filter(pl.col("id").str.contains("biomed")).select("text", level=pl.lit("all"))
    sets = {name: graded(data, name) for name in ("storybooks-en", "mcguffey", "onestopenglish")}
    return pl.concat(
        lexage.score(table, keep_columns="level")
        .group_by(pl.lit(name).alias("set"), pl.col("level").cast(pl.String))
        .agg(
            pl.len(),
            pl.col(AGES).median().round(2),
            least=pl.min("vocabulary_age"),
            most=pl.max("vocabulary_age"),
        )
        .sort("difficulty" if name == "onestopenglish" else "level")
        for name, table in (sets | {"biomedical": papers}).items()
    )


def order(data: Path) -> pl.DataFrame:
    news = lexage.score(graded(data, "onestopenglish"), keep_columns="article,level")
    books = {
        n: lexage.score(graded(data, n), keep_columns="level")
        for n in ("mcguffey", "storybooks-en")
    }
    rows = []
    for column in [*AGES, "mean_age", "flesch"]:
        sign = -1 if column == "flesch" else 1
        wide = news.pivot("level", index="article", values=column)
        row = {
            "figure": column,
            "pairs": (sign * (wide["advanced"] - wide["elementary"]) > 0).mean(),
        }
        rows.append(
            row | {n: sign * spearmanr(t[column], t["level"]).statistic for n, t in books.items()}
        )
    return pl.DataFrame(rows)


def drift(data: Path) -> pl.DataFrame:
    """Long texts, against the mean of their parts of a given length, cut at sentences' ends."""
    rows = []
    for name in ("children-books", "textbooks"):
        books = pl.read_parquet(data / "corpora" / "en" / f"{name}.parquet")["text"]
        texts = books.filter(books.str.len_chars() > 20_000).head(40).str.slice(0, 60_000)
        whole = lexage.score(texts).select(pl.col(AGES).mean())
        for words in (25, 50, 100, 175, 400, 2000):
            parts = (
                texts.to_frame()
                .with_row_index("book")
                .with_columns(pl.col("text").str.extract_all(r"[^.!?]*[.!?]+[\"”’']?"))
                .explode("text")
            )
            parts = parts.with_columns(
                part=pl.col("text").str.count_matches(r"\S+").cum_sum().over("book") // words
            )
            parts = parts.group_by("book", "part").agg(pl.col("text").str.join())
            scores = lexage.score(parts, keep_columns="book").drop_nulls("mean_age")
            means = scores.group_by("book").agg(
                (pl.col(AGES) * pl.col("words")).sum() / pl.sum("words")
            )
            rows.append(
                (means.select(pl.col(AGES).mean()) - whole).select(
                    pl.lit(name).alias("texts"), pl.lit(words).alias("words"), pl.all()
                )
            )
    return pl.concat(rows)


def typography(data: Path) -> pl.DataFrame:
    """CLEAR's excerpts typed in other ways: the share that is the same, and the mean change."""
    texts = graded(data, "clear")["text"]

    def wrapped(joint: str) -> pl.Series:
        lines = (
            joint.join(textwrap.fill(p, 60, break_on_hyphens=False) for p in t.splitlines())
            for t in texts
        )
        return pl.Series(lines)

    curly = texts.str.replace_all(r'(^|\s)"', "$1“").str.replace_many({'"': "”", "'": "’"})
    variants = {
        "curly quotes, ligatures, --": curly.str.replace_many({"fi": "ﬁ", "—": "--"}),
        "soft hyphens": texts.str.replace_all("([a-z]{3})([a-z]{3})", "$1\u00ad$2"),
        "wrapped, with blank lines": wrapped("\n\n"),
        "wrapped, without": wrapped("\n"),
        "wrapped, words broken": wrapped("\n\n").str.replace_all(
            r"\n([a-z]{3})([a-z]{3,})", " $1-\n$2"
        ),
        "ALL CAPS": texts.str.to_uppercase(),
    }
    clean = lexage.score(texts).select(AGES)
    changes = {
        name: lexage.score(variant).select(AGES) - clean for name, variant in variants.items()
    }
    return pl.concat(
        change.select(
            pl.lit(name).alias("variant"),
            pl.all_horizontal(pl.all() == 0).mean().alias("same"),
            pl.all().abs().mean(),
        )
        for name, change in changes.items()
    )


def status(data: Path) -> pl.DataFrame:
    names = (
        "clear onestopenglish mcguffey storybooks-en storybooks-it storybooks-fr picture-books-fr"
    )
    return pl.concat(
        lexage.score(graded(data, name))
        .group_by(pl.lit(name).alias("set"), "status")
        .len()
        .sort("len", descending=True)
        for name in names.split()
    )


def easier(data: Path) -> pl.DataFrame:
    """The share of hard tokens that get an easier word, and a definition."""
    return pl.DataFrame(
        {"set": name, "age": age}
        | lexage.hard_words(graded(data, name), age)
        .select(pl.col("easier", "definition").is_not_null().mean())
        .row(0, named=True)
        for name in ("clear", "onestopenglish")
        for age in (6, 7, 8, 10, 12)
    )


def sample(data: Path) -> pl.DataFrame:
    """Hard tokens at age 8, to be judged: 300 with easier words, and 100 with only a definition."""
    texts = pl.concat(graded(data, name)["text"] for name in ("clear", "onestopenglish"))
    hard = lexage.hard_words(texts, 8, context=True).drop_nulls("definition")
    kinds = ((pl.col("easier").is_not_null(), 300), (pl.col("easier").is_null(), 100))
    chosen = pl.concat(hard.filter(kind).sample(size, seed=2) for kind, size in kinds)
    return chosen.select(
        "word", offer=pl.coalesce("easier", "= " + pl.col("definition")), context="context"
    ).with_row_index()


def graders(data: Path) -> pl.DataFrame:
    sets = {"onestopenglish": {"group_column": "article"}, "storybooks-en": {}}
    return pl.concat(
        lexage.evaluate_grader(graded(data, name), features="all", **options).select(
            pl.lit(name).alias("set"), pl.all()
        )
        for name, options in sets.items()
    )


def lists(data: Path) -> pl.DataFrame:
    """Botarleanu's Table 8, and Russo's comparison of lists."""
    published = data / "norms" / "published-estimates"
    compared = {
        "Kuperman": f"{data / 'norms/en/kuperman2012.csv'}:Rating.Mean",
        "AoE 2.0": f"{published / 'aoe2.csv'}:AoE",
        "AoE 1.0": f"{published / 'aoe1.csv'}:InflectionPointPolynomial",
        "Bristol": f"{data / 'norms/en/bristol2006.txt'}:AoA (Yrs)",
    }
    sets = {
        "clear": (read_clear(data).select("text", level="difficulty"), {}),
        "onestopenglish": (graded(data, "onestopenglish"), {"group_column": "article"}),
        "mcguffey": (graded(data, "mcguffey"), {}),
        "storybooks-en": (graded(data, "storybooks-en"), {}),
    }
    shown = "list entries coverage mean_age_rho content_age_rho accuracy r".split()
    return pl.concat(
        lexage.compare_lists(texts, compared, **options).select(pl.lit(name).alias("set"), *shown)
        for name, (texts, options) in sets.items()
    )


PARTS = {
    part.__name__: part
    for part in (clear, levels, order, drift, typography, status, easier, sample, graders, lists)
}

if __name__ == "__main__":
    for chosen in sys.argv[2:] or PARTS:
        print(f"\n{chosen}")
        write_table(PARTS[chosen](Path(sys.argv[1])))
