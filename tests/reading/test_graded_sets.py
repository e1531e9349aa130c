"""On published texts that the bundled models were not fitted to."""

import numpy as np
import polars as pl
from scipy.stats import spearmanr

import lexage


def scored(real_data, name, columns="level"):
    return lexage.score(real_data / "graded" / f"{name}.parquet", keep_columns=columns)


def test_advanced_articles_are_harder_than_elementary_ones(real_data):
    news = scored(real_data, "onestopenglish", "article,level")
    for column in ("difficulty", "reading_age"):
        wide = news.pivot("level", index="article", values=column)
        assert (wide["advanced"] > wide["elementary"]).mean() >= 0.95


def test_the_readers_are_in_order(real_data):
    books = scored(real_data, "mcguffey")
    for column in ("difficulty", "reading_age", "vocabulary_age"):
        assert spearmanr(books[column], books["level"]).statistic >= 0.9


def test_first_storybooks_are_early_and_papers_late(real_data):
    first = scored(real_data, "storybooks-en").filter(level=1)
    assert first["vocabulary_age"].median() <= 6.5 and first["reading_age"].median() <= 7
    papers = pl.scan_parquet(real_data / "corpora" / "en" / "oanc.parquet")
    papers = lexage.score(papers.filter(pl.col("id").str.contains("biomed")).head(40))
    assert papers["vocabulary_age"].median() >= 12 and papers["reading_age"].median() >= 15


def test_translations_are_not_scored_as_english(real_data):
    for name in ("storybooks-it", "storybooks-fr"):
        assert set(scored(real_data, name)["status"]) == {"other language"}


def test_difficulty_does_not_drift_with_length(real_data):
    texts = pl.read_parquet(real_data / "graded" / "onestopenglish.parquet")["text"]
    whole, paragraphs = lexage.score(texts), lexage.score(texts.str.split("\n").explode())
    means = [
        np.average(table["difficulty"], weights=table["words"])
        for table in (whole, paragraphs.drop_nulls("difficulty"))
    ]
    assert abs(means[0] - means[1]) < 0.15


def test_a_quarter_of_hard_tokens_get_an_easier_word(real_data):
    words = lexage.hard_words(real_data / "graded" / "onestopenglish.parquet", 8)
    assert words["easier"].is_not_null().mean() >= 0.25
