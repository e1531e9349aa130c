"""All that is known of some words without any rating, whether or not the corpus has them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
import polars.selectors as cs
from numpy.typing import NDArray

from lexage.data import bundled
from lexage.exposure.exposure import PAPER_GROUPS, Exposure
from lexage.language.dictionary import headwords
from lexage.language.families import family
from lexage.language.lemmas import lemmatise
from lexage.language.readability import syllables
from lexage.spaces.pretrained import compact
from lexage.spaces.space import Space, unit_rows

OWN_DIMENSIONS = 64
# Just under the rarest word that wordfreq lists.
LOWEST_FREQUENCY = 5e-9
SHORTEST_PART, LONGEST_PART = 3, 14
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
        parts.append(_word_parts(asked, known))
        if exposure.settings["wordnet"]:
            table, bags["definition"] = _definitions(asked, known)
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


@cache
def frequencies(lang: str) -> pl.DataFrame:
    """wordfreq's `form_share` of each `word`, and the `share` of all the forms that it heads."""
    import wordfreq

    listed = wordfreq.get_frequency_dict(lang) if lang in wordfreq.available_languages() else {}
    schema = {"word": pl.String, "form_share": pl.Float64}
    forms = pl.DataFrame({"word": list(listed), "form_share": list(listed.values())}, schema)
    heads = forms.with_columns(word=headwords(forms["word"], lang))
    # Summed in whole billionths, so that the order of the additions cannot matter.
    total = (pl.col("form_share") * 1e9).round().cast(pl.Int64).sum() / 1e9
    return forms.join(heads.group_by("word").agg(share=total), on="word", how="full", coalesce=True)


def zipf(share: pl.Expr) -> pl.Expr:
    """log10 of uses per billion words: 3 is once per million."""
    return share.fill_null(0).clip(LOWEST_FREQUENCY).log10() + 9


def _known_words(exposure: Exposure) -> pl.DataFrame:
    """`word`, `zipf` and `early` for every word that may be a part or a relative of another."""
    table = _joined(exposure.words, exposure.usage.select("word", "early_uses"))
    table = table.join(frequencies(exposure.lang), on="word", how="left", maintain_order="left")
    early = pl.col("early_uses").fill_null(0).log1p()
    return table.select("word", zipf=zipf(pl.col("share")), early=early)


def _usage(exposure: Exposure, asked: pl.DataFrame) -> pl.DataFrame:
    usage = exposure.usage
    families = usage.with_columns(word=family(usage["word"], exposure.lang)).group_by("word")
    totals = families.agg(pl.col("uses", "early_uses").sum().name.prefix("family_"))
    table = _joined(asked["head"], usage).drop("word")
    table = table.hstack(_joined(asked["family"], totals).drop("word"))
    return table.with_columns(cs.integer().log1p())


def _frequencies(exposure: Exposure, asked: pl.DataFrame) -> pl.DataFrame:
    listed = frequencies(exposure.lang)
    head = asked["head"]
    in_corpus = _joined(head, exposure.usage)["uses"] / exposure.stages["words"][-1]
    shares = asked.with_columns(
        own=_joined(asked["closed"], listed)["form_share"],
        whole=_joined(head.str.replace_all("[- ]", ""), listed)["share"],
        # wordfreq splits compounds, so only the corpus can count them.
        compound=in_corpus.set(~head.str.contains("[- ]"), None),
    )
    return shares.select(
        zipf=zipf(pl.max_horizontal("own", "compound")),
        lemma_zipf=zipf(pl.max_horizontal("whole", "own", "compound")),
        inflected=(pl.col("word") != pl.col("lemma")) & (pl.col("word") != pl.col("head")),
    )


def _word_parts(asked: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """The words that each begins and ends with: happy in happiness, rain and coat in raincoat."""
    closed, size = pl.col("closed"), pl.col("size")
    sizes = pl.int_ranges(SHORTEST_PART, closed.str.len_chars().clip(upper_bound=LONGEST_PART + 1))
    cuts = asked.select("row", "closed", size=sizes).explode("size").drop_nulls()
    # A suffix may have changed the end of its stem: happi(ness), bak(er).
    stems = known.with_columns(pl.col("word").str.replace("y$", "i").str.strip_suffix("e"))
    stems = pl.concat([known, stems]).group_by("word").max()
    sides = []
    for side, cut, among in [
        ("start", closed.str.head(size), stems),
        ("end", closed.str.tail(size), known),
    ]:
        found = cuts.with_columns(word=cut).join(among.filter(pl.col("zipf") > 2.5), on="word")
        sides.append(found.drop("word").rename({"zipf": f"{side}_zipf", "early": f"{side}_early"}))
    starts, ends = sides
    rest = closed.str.len_chars() - size
    splits = starts.with_columns(size=rest).join(ends, on=["row", "size"])
    rarer = {name: pl.min_horizontal(f"start_{name}", f"end_{name}") for name in ("zipf", "early")}
    table = asked.select("row").join(
        splits.group_by("row").agg(
            parts_zipf=rarer["zipf"].max(), parts_early=rarer["early"].max()
        ),
        on="row",
        how="left",
        maintain_order="left",
    )
    for side, found in zip(("start", "end"), sides, strict=True):
        longest = found.filter((size == size.max().over("row")) & (size >= rest))
        longest = longest.select("row", f"{side}_zipf", f"{side}_early")
        table = table.join(longest, on="row", how="left", maintain_order="left")
    return table.drop("row")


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
    padded = asked.select("row", text=" " + pl.col("closed") + " ")
    length = pl.col("text").str.len_chars().cast(pl.Int64)
    return pl.concat(
        padded.with_columns(at=pl.int_ranges(length - size + 1))
        .explode("at")
        .drop_nulls()
        .select("row", term=pl.col("text").str.slice(pl.col("at"), size))
        for size in NGRAMS
    ).unique()


def _vectors(space: Space, asked: pl.DataFrame) -> NDArray[np.float32]:
    own, of_head, of_lemma = (space.rows(asked[key]) for key in ("word", "head", "lemma"))
    rows = own.fill_null(of_head).fill_null(of_lemma).fill_null(-1).to_numpy()
    return unit_rows(space.vectors[rows] * (rows >= 0)[:, None])
