"""What lies behind a word's estimate."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from lexage.corpus.encode import have_same_input
from lexage.data import has_bundled
from lexage.errors import LexageError
from lexage.exposure.describe import describe
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure
from lexage.exposure.links import wordnet_links
from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon, ages

NEIGHBOURS = 5
BLOCK = 500


def explain(
    words: Iterable[str | None],
    *,
    lexicon: PathLike | Lexicon | None = None,
    exposure: PathLike | Exposure | None = None,
    lang: str | None = None,
    **options: Any,
) -> pl.DataFrame:
    """The table of `ages`, with columns of lists.

    `counts` has the uses in each source, easiest first. `trajectory` has the cosine to the mature
    vector at each earlier stage. `neighbours` has the rated words nearest in meaning.
    Only a corpus gives the first two. Other languages add `english`, their translations' ages.
    """
    lexicon = Lexicon.load(lexicon, lang)
    # The other bundled languages ship without the corpora that they were fitted on.
    has_no_other = exposure is None and lexicon.is_bundled
    exposure = Exposure.load(exposure, lexicon.lang)
    if not has_no_other and not have_same_input(
        exposure.provenance, lexicon.provenance["exposure"]
    ):
        raise LexageError("the lexicon was fitted on another exposure; give that with --exposure")
    table = ages(words, lexicon=lexicon, **options)
    known = table.filter(pl.col("basis") != "unknown").select(word="lemma").unique().sort("word")

    reasons = known.with_columns(_neighbours(known["word"], lexicon, exposure))
    if exposure.corpus_words:
        reasons = _from_corpus(known, exposure).hstack(reasons.drop("word"))
    if has_bundled(f"translations/{lexicon.lang}"):
        reasons = reasons.join(_translations(lexicon.lang), "word", "left", maintain_order="left")
    return table.join(reasons, left_on="lemma", right_on="word", how="left", maintain_order="left")


def _translations(lang: str) -> pl.DataFrame:
    links = wordnet_links(lang).sort("weight", "english", descending=True)
    ages = Lexicon.load().entries.select(english="word", age="value")
    links = links.join(ages, "english", maintain_order="left")
    pairs = pl.struct(word="english", age="age").unique(maintain_order=True)
    return links.group_by("word").agg(english=pairs)


def _from_corpus(known: pl.DataFrame, exposure: Exposure) -> pl.DataFrame:
    sources = [name for name in exposure.usage.columns if name.startswith("uses_")]
    counts = pl.concat_list(
        pl.struct(source=pl.lit(name.removeprefix("uses_")), uses=pl.col(name).fill_null(0))
        for name in sources
    )
    is_counted = pl.col("word").is_in(exposure.words.implode())
    cosines = pl.concat_list(pl.col(r"^cosine_\d+$").cast(pl.Float64).round(2))
    paths = exposure.features.filter(HAS_TRAJECTORY).select("word", trajectory=cosines)
    return (
        known.join(exposure.usage, on="word", how="left", maintain_order="left")
        .select("word", counts=pl.when(is_counted).then(counts))
        .join(paths, on="word", how="left", maintain_order="left")
    )


def _neighbours(words: pl.Series, lexicon: Lexicon, exposure: Exposure) -> pl.Series:
    rated = lexicon.table.filter(basis="rated").select("word", lexicon.measure)
    group = "vectors" if exposure.corpus_words else "translations"
    group = "pretrained" if exposure.pretrained else group
    sets = describe(exposure, pl.concat([words, rated["word"]]), [group]).vectors.values()
    own, others = np.split(np.hstack(list(sets)), [len(words)])
    found, entries = [], rated.to_dicts()
    for start in range(0, len(words), BLOCK):
        for word, cosines in zip(
            words[start:], own[start : start + BLOCK] @ others.T, strict=False
        ):
            nearest = np.argsort(-cosines, kind="stable")[: NEIGHBOURS + 1]
            close = [entries[i] for i in nearest if cosines[i] > 0 and entries[i]["word"] != word]
            found.append(close[:NEIGHBOURS])
    return pl.Series("neighbours", found, pl.List(pl.Struct(rated.schema)))
