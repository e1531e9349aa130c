"""All that is known of some words without any rating, whether or not the corpus has them."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl
import polars.selectors as cs
from numpy.typing import NDArray

from lexage.data import bundled
from lexage.exposure.exposure import PAPER_GROUPS, Exposure
from lexage.exposure.parts import word_parts
from lexage.exposure.translations import translated
from lexage.language.dictionary import frequencies, headwords
from lexage.language.families import family
from lexage.language.frequencies import as_listed, phrase_shares, zipf
from lexage.language.lemmas import lemmatise
from lexage.language.syllables import syllables
from lexage.spaces.pretrained import compact
from lexage.spaces.space import Space, unit_rows

OWN_DIMENSIONS = 64
NGRAMS = (3, 4, 5)


@dataclass(frozen=True)
class Description:
    """Row `i` of every part belongs to `words[i]`.

    `table` has numbers, with counts as logarithms. `vectors` are at length 1, or 0 where a word
    has none. `bags` pair each `row` with each `term` of its spelling, family or definition.
    """

    words: pl.Series
    table: pl.DataFrame
    vectors: dict[str, NDArray[np.float32]]
    bags: dict[str, pl.DataFrame]


def describe(exposure: Exposure, words: pl.Series, groups: Collection[str]) -> Description:
    """`words` are normalised. `groups` are those that `Exposure.groups` gives."""
    lang = exposure.lang
    lemmas = lemmatise(words, lang)
    heads = headwords(words, lang, lemmas)
    # A tagged corpus may have its own row for a word that the dictionary takes for an inflection.
    in_corpus = exposure.usage["word"].implode()
    heads = words.zip_with(~heads.is_in(in_corpus) & words.is_in(in_corpus), heads)
    closed = words.str.replace_all("[- ]", "")
    asked = pl.DataFrame({"word": words, "lemma": lemmas, "head": heads, "closed": closed})
    asked = asked.with_columns(family=family(heads, lang)).with_row_index("row")
    parts: list[pl.DataFrame] = []
    vectors, bags = {}, {}

    if papers := [group for group in PAPER_GROUPS if group in groups]:
        table = _joined(asked["lemma"], exposure.features).select(
            exposure.columns("+".join(papers))
        )
        counts = cs.matches("^(frequency_.*|synsets|integration)$")
        table = table.select(~cs.starts_with("inverse_")).with_columns(counts.log1p())
        parts.append(table.select(~cs.by_name("letters", "syllables", require_all=False)))
    if "lexical" in groups or "spelling" in groups:
        letters = closed.str.len_chars()
        parts.append(asked.select(letters=letters, syllables=syllables(pl.col("word"), lang)))
    if "usage" in groups:
        parts.append(_usage(exposure, asked))
    if "dictionary" in groups:
        known = _known_words(exposure)
        parts.append(_frequencies(exposure, asked))
        parts.append(word_parts(asked, known))
        if exposure.settings["wordnet"]:
            table, bags["definition"] = _definitions(asked, known)
            parts.append(table)
    if "translations" in groups:
        table, vectors["english"] = translated(exposure, asked)
        parts.append(table)
    if "spelling" in groups:
        bags["spelling"] = _ngrams(asked)
        bags["family"] = asked.select("row", term="family")
    if "vectors" in groups:
        vectors["corpus"] = _vectors(compact(exposure.space, OWN_DIMENSIONS), asked)
    if "pretrained" in groups:
        vectors |= {name: _vectors(space, asked) for name, space in exposure.pretrained.items()}
    table = pl.DataFrame([column for part in parts for column in part])
    return Description(words, table.cast(pl.Float32).fill_null(0), vectors, bags)


def _joined(words: pl.Series, table: pl.DataFrame) -> pl.DataFrame:
    return words.to_frame("word").join(table, on="word", how="left", maintain_order="left")


def _known_words(exposure: Exposure) -> pl.DataFrame:
    """`word`, `zipf` and `early` for every word that may be a part or a relative of another."""
    table = _joined(exposure.words, exposure.usage.select("word", "early_uses"))
    table = table.join(frequencies(exposure.lang), on="word", how="left", maintain_order="left")
    early = pl.col("early_uses").fill_null(0).log1p()
    return table.select("word", zipf=zipf(pl.col("share"), exposure.lang), early=early)


def _usage(exposure: Exposure, asked: pl.DataFrame) -> pl.DataFrame:
    usage = exposure.usage
    families = usage.with_columns(word=family(usage["word"], exposure.lang)).group_by("word")
    totals = families.agg(pl.col("uses", "early_uses").sum().name.prefix("family_"))
    table = _joined(asked["head"], usage).drop("word")
    table = table.hstack(_joined(asked["family"], totals).drop("word"))
    return table.with_columns(cs.integer().log1p())


def _frequencies(exposure: Exposure, asked: pl.DataFrame) -> pl.DataFrame:
    lang = exposure.lang
    listed = frequencies(lang)
    head = asked["head"]
    if lang == "en":
        whole = _joined(head.str.replace_all("[- ]", ""), listed)["share"]
        compound = _joined(head, exposure.usage)["uses"] / exposure.corpus_words
    else:  # its corpus is small, if it has one
        whole, compound = _joined(head, listed)["share"], phrase_shares(head, lang)
    shares = asked.with_columns(
        own=_joined(as_listed(asked["closed"], lang), listed)["form_share"],
        whole=whole,
        # wordfreq splits compounds, so they are counted apart.
        compound=compound.set(~head.str.contains("[- ]"), None),
    )
    return shares.select(
        zipf=zipf(pl.max_horizontal("own", "compound"), lang),
        lemma_zipf=zipf(pl.max_horizontal("whole", "own", "compound"), lang),
        inflected=(pl.col("word") != pl.col("lemma")) & (pl.col("word") != pl.col("head")),
    )


def _definitions(asked: pl.DataFrame, known: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """WordNet's numbers for each word; and the bag of its definition, relations and kind."""
    wordnet = bundled("english_words")
    has_entry = asked["word"].is_in(wordnet["word"].implode())
    entries = _joined(asked["word"].zip_with(has_entry, asked["head"]), wordnet)
    entries = entries.with_row_index("row")
    terms = _joined(wordnet["word"], known)
    table = entries.select(
        pl.col("senses", "tagged_uses", "gloss_uses").log1p(), "depth", defined=pl.col("senses") > 0
    )
    bags = [entries.select("row", term="word"), entries.select("row", term="kind")]
    for column, summary in {"gloss": pl.min("early"), "related": pl.max("zipf")}.items():
        pairs = entries.select("row", column).explode(column).drop_nulls()
        pairs = pairs.hstack(terms[pairs[column]])
        bags.append(pairs.select("row", term="word"))
        summaries = pairs.group_by("row").agg(summary.name.prefix(f"{column}_"))
        table = table.hstack(
            entries.select("row").join(summaries, "row", "left", maintain_order="left").drop("row")
        )
    return table, pl.concat(bags).drop_nulls().unique()


def _ngrams(asked: pl.DataFrame) -> pl.DataFrame:
    padded = asked.lazy().select("row", text=" " + pl.col("closed") + " ")
    length = pl.col("text").str.len_chars().cast(pl.Int64)
    return pl.concat(
        padded.with_columns(at=pl.int_ranges(length - size + 1))
        .explode("at")
        .drop_nulls()
        .select("row", term=pl.col("text").str.slice(pl.col("at"), size))
        .unique()
        for size in NGRAMS
    ).collect()


def _vectors(space: Space, asked: pl.DataFrame) -> NDArray[np.float32]:
    own, of_head, of_lemma = (space.rows(asked[key]) for key in ("word", "head", "lemma"))
    rows = own.fill_null(of_head).fill_null(of_lemma).fill_null(-1).to_numpy()
    vectors = space.vectors[rows]
    vectors[rows < 0] = 0
    return unit_rows(vectors)
