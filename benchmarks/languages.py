"""The figures of docs/languages.md.

    PYTHONPATH=recipes python benchmarks/languages.py DATA WORK [PART...]

The parts are accuracy, transfer, learning, late, russo, texts and speed. `accuracy` needs
the `encoder` extra, and reuses what the recipes left in WORK.
"""

import logging
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from zlib import crc32

import numpy as np
import polars as pl
from language_lists import LISTS, language_list
from language_transfer import without_encoder
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from wordfreq import zipf_frequency

import lexage
from lexage.estimate.covariates import read_covariates
from lexage.estimate.evaluate import accuracy as figures
from lexage.estimate.evaluate import cross_validate, tested_by
from lexage.estimate.method import Method
from lexage.language.dictionary import lemma_zipf
from lexage.language.languages import language
from lexage.plots import figures as plots


def is_reported(words: pl.Series, lang: str) -> pl.Series:
    """Settings were chosen on a third of the Dutch words."""
    return pl.Series([lang != "nl" or crc32(word.encode()) % 3 > 0 for word in words])


def reported_list(data: Path, lang: str, most: int | None = None) -> pl.DataFrame:
    table = language_list(data, lang).summary.select("word", "n", age="mean")
    table = table.filter(is_reported(table["word"], lang))
    return table if most is None or most >= table.height else table.sample(most, seed=0)


def held_out(data: Path, lang: str, exposure: lexage.Exposure, covariates: object = None) -> dict:
    method = Method(covariates=read_covariates(covariates, None, lang))
    rated = tested_by([method], language_list(data, lang), exposure)
    table = cross_validate(rated, exposure, method, 10, None)
    return figures(table.filter(is_reported(table["word"], lang)))


def baseline(data: Path, lang: str) -> float:
    """R² of a line on length and Zipf: the form's or the whole lemma's, whichever does better."""
    words, _, ages = reported_list(data, lang)
    scores = []
    for zipf in ([zipf_frequency(word, lang) for word in words], lemma_zipf(words, lang)):
        x, folds = np.c_[zipf, words.str.len_chars()], KFold(10, shuffle=True, random_state=0)
        errors = cross_val_predict(LinearRegression(), x, ages, cv=folds) - ages.to_numpy()
        scores.append(1 - np.square(errors).mean() / ages.var(ddof=0))
    return max(scores)


def accuracy(data: Path, work: Path) -> pl.DataFrame:
    from language_bundle import all_that_it_has

    rows = []
    for lang in LISTS:
        line, bare = baseline(data, lang), lexage.Exposure.load(lang=lang)
        found = {
            "bundled": held_out(data, lang, **all_that_it_has(data, work, lang)),
            "as installed": held_out(data, lang, bare),
        }
        with without_encoder():
            found["no encoder links"] = held_out(data, lang, bare)
        if (trained := work / f"{lang}.exposure").exists():
            found["its corpus"] = held_out(data, lang, lexage.Exposure.load(trained))
        rows += [
            {"lang": lang, "with": name, "baseline": line, "cut": 1 - (1 - row["r2"]) / (1 - line)}
            | row
            for name, row in found.items()
        ]
    return pl.DataFrame(rows).drop("unit", "nmae")


def transfer(data: Path, work: Path) -> pl.DataFrame:
    """Each language from the other four alone."""
    rows = []
    for lang in LISTS:
        ratings = reported_list(data, lang)
        table = lexage.predictions(ratings, lang=lang, model="transfer", unit="years")
        with without_encoder():
            plain = lexage.evaluate(ratings, lang=lang, model="transfer", unit="years")
        late = (table["predicted"] - table["rating"]).mean()
        found = figures(table.rename({"predicted": "value"}))
        rows.append({"lang": lang, "too_late": late, "r_no_encoder": plain["r"].item()} | found)
    return pl.DataFrame(rows).drop("unit", "nmae")


def learning(data: Path, work: Path) -> pl.DataFrame:
    curves = pl.concat(
        lexage.learning_curve(reported_list(data, lang, 4000), lang=lang, unit="years").select(
            pl.lit(language(lang).name).alias("language"), pl.all()
        )
        for lang in LISTS
    )
    plots.save(plots.learning_curve(curves), work / "learning.png")
    return curves.pivot("language", index="ratings", values=["r", "mae"]).sort("ratings")


def late(data: Path, work: Path) -> pl.DataFrame:
    """The bundled ages by frequency. Then rare Dutch words, from lists that lack such words."""
    rows = []
    for lang in LISTS:
        entries = lexage.Lexicon.load(lang=lang).entries
        zipf = lemma_zipf(entries["word"], lang)
        for band, words in {"common": zipf >= 4.5, "rare": zipf < 2.5}.items():
            part = entries.filter(words)
            width = (part["high"] - part["low"]).median()
            rows.append((lang, band, part.height, part["value"].median(), width, None, None))
    dutch = reported_list(data, "nl")
    zipf = lemma_zipf(dutch["word"], "nl")
    noise = np.random.default_rng(0).normal(0, 1.5, dutch.height)
    for name, is_listed in {"common": zipf > 3.5, "early": dutch["age"] + noise < 8.5}.items():
        listed, rare = dutch.filter(is_listed).sample(2000, seed=0), dutch.filter(zipf < 2.5)
        rare = rare.join(listed, "word", "anti")
        found = lexage.fit(listed, lang="nl", unit="years").entries.join(rare, "word")
        error = (found["value"] - found["age"]).mean()
        covered = found.select(pl.col("age").is_between("low", "high").mean()).item()
        width = (found["high"] - found["low"]).median()
        about = (f"nl from {name}", "rare", found.height, found["value"].median(), width)
        rows.append((*about, error, covered))
    columns = ["lexicon", "band", "words", "age", "width", "too_late", "coverage"]
    return pl.DataFrame(rows, columns, orient="row", infer_schema_length=None)


def stand_ins(data: Path) -> dict[str, list[str]]:
    """For La Repubblica; for Visual Genome's everyday nouns; and for megahr's two ratings."""
    english = data / "norms" / "en"
    return {
        "covariates": ["zipf"],
        "english_covariates": [
            f"{english / 'childes-counts.csv'}:word_count",
            f"{english / 'concreteness2014.txt'}:Conc.M",
            f"{english / 'glasgow2019.csv'}:IMAG.M",
        ],
    }


def russo(data: Path, work: Path) -> pl.DataFrame:
    ages = data / "norms" / "en" / "kuperman2012.xlsx"
    table = lexage.russo_table(
        language_list(data, "it"), lang="it", english_ages=ages, **stand_ins(data)
    )
    short = pl.col("features").str.replace_all(r"english (?:ln )?|[\d-][^ ]*", "")
    return table.with_columns(short).drop("unit", "r2", "mae")


def texts(data: Path, work: Path) -> pl.DataFrame:
    for name in ("storybooks-it", "storybooks-fr", "picture-books-fr"):
        graded = pl.read_parquet(data / "graded" / f"{name}.parquet")
        scores = lexage.score(graded, lang=name[-2:])
        words = scores["words"] - scores["names"]
        print(name, "coverage", round((scores["coverage"] * words).sum() / words.sum(), 4))
    rated = language_list(data, "it")
    hers = lexage.fit(rated, lang="it", model="russo", **stand_ins(data))
    lists = {"ItAoA": rated, "ItAoA extended by her model": hers}
    table = lexage.compare_lists(data / "graded" / "storybooks-it.parquet", lists, lang="it")
    return table.drop("within_one", "rho", "n")


def speed(data: Path, work: Path) -> pl.DataFrame:
    """Seconds, in Python once its tables are loaded, and for whole commands."""
    import textstat

    def seconds(run: Callable[..., object], *arguments: object, **options: object) -> float:
        started = time.perf_counter()
        run(*arguments, **options)
        return time.perf_counter() - started

    def peer(texts: list[str]) -> None:
        for text in texts:
            textstat.gulpease_index(text), textstat.flesch_reading_ease(text)

    textstat.set_lang("it")
    first, *novels = pl.read_parquet(data / "corpora" / "it" / "novels.parquet")["text"][:21]
    articles = pl.read_parquet(data / "corpora" / "it" / "vikidia.parquet")["text"].to_list()
    lexage.score([first], lang="it"), peer([first])
    rows = [
        (f"{name}, {sum(len(text.split()) for text in texts):,} words", *timed)
        for name, texts in {"novels": novels, "articles": articles}.items()
        for timed in [(seconds(lexage.score, texts, lang="it"), seconds(peer, texts))]
    ]
    (page := work / "page.txt").write_text(first[5000:7000], "utf-8")
    ratings, out = data / "norms" / "it" / "itaoa2019.xlsx", work / "timed.lexicon"
    for command in (
        "word gatti --lang it",
        "word Hasenmama --lang de",
        f"score {page} --lang it",
        f"evaluate {ratings} --lang it",
        f"fit {ratings} --lang it --out {out}",
        f"fit --lang pt --out {out}",
    ):
        whole = [sys.executable, "-m", "lexage", *command.split()]
        taken = seconds(subprocess.run, whole, check=True, capture_output=True)
        rows.append((re.sub(r"\S*/", "", command), taken, None))
    return pl.DataFrame(rows, ["task", "lexage", "textstat"], orient="row")


PARTS = (accuracy, transfer, learning, late, russo, texts, speed)


def main(data: str, work: str, *names: str) -> None:
    logging.disable(logging.WARNING)
    pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=220, fmt_str_lengths=80, float_precision=3)
    pl.Config.set_tbl_formatting("ASCII_MARKDOWN").set_tbl_hide_column_data_types()
    for part in PARTS:
        if part.__name__ in names or not names:
            print(part.__name__, part(Path(data), Path(work)), sep="\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
