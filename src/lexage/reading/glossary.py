"""Easier words and short definitions, chosen to fit the words around the hard one."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.data import bundled
from lexage.language.search import find
from lexage.reading.running import RunningWords
from lexage.reading.vocabulary import Vocabulary

# What the word before says about the part of speech.
CUES = {
    "noun": "a an the my your his her its our their every no another of in with from for by "
    "at into",
    "verb": "i we you they he she who",
    "base": "will would can could shall should may might must do does did don't didn't doesn't "
    "won't can't cannot couldn't wouldn't shouldn't i'll we'll you'll he'll she'll they'll",
    "to": "to",
    "participle": "am is are was were be been being have has had having get gets got isn't wasn't "
    "aren't weren't haven't hasn't hadn't i'm we're you're they're i've we've you've they've",
}
ADVERBS = (
    r"^(?:not|never|again|also|just|already|always|often|still|soon|now|then|once|ever|.{3,}ly)$"
)
SUBJECTS, ASKING = CUES["verb"].split(), ["had", "has", "have"]
YEARS_EASIER = 0.5
_NEIGHBOURS = {"third": -3, "second": -2, "before": -1, "after": 1}
_CUE_OF = {word: cue for cue, words in CUES.items() for word in words.split()}


def cues(words: RunningWords, at: NDArray[np.int64]) -> pl.Series:
    """For the tokens `at`: a key of `CUES`, or an empty string."""
    ids = words.tokens.ids

    def neighbours(step: int) -> pl.Series:
        places = (at + step).clip(0, len(ids) - 1)
        return (
            words.types["form"]
            .gather(ids[places])
            .set(pl.Series(words.text[places] != words.text[at]), "")
        )

    near = pl.DataFrame({name: neighbours(step) for name, step in _NEIGHBOURS.items()})
    third, second, first = (pl.col(name) for name in ("third", "second", "before"))
    # Look past adverbs (was never again seen), and past the subject of a question (had he seen).
    for _ in range(2):
        skips = first.str.contains(ADVERBS) | (first.is_in(SUBJECTS) & second.is_in(ASKING))
        first, second = (
            pl.when(skips).then(second).otherwise(first),
            pl.when(skips).then(third).otherwise(second),
        )
    cue = first.replace_strict(_CUE_OF, default=None, return_dtype=pl.String)
    opens = ~pl.col("before").str.contains(r"^[\w,;]")
    passive = pl.when(opens | (pl.col("after") == "by")).then(pl.lit("participle"))
    return near.select(cue=pl.coalesce(cue, passive, pl.lit(""))).to_series()


def glossed(uses: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """Adds a `definition`, and `choices` of `word` and `age`, by `form`, `lemma` and `cue`."""
    distinct = uses.select("form", "lemma", "age", "cue").unique(maintain_order=True)
    is_english = vocabulary.lang == "en"
    easier, definitions = (
        bundled(f"english_{n}")[: None if is_english else 0] for n in ("easier", "definitions")
    )
    bare = distinct["form"].str.strip_suffix("'s")
    rows = pl.Series([None] * len(bare), dtype=pl.UInt32)
    for spelling in (bare, bare.str.replace_all("-", " "), bare.str.replace_all("-", "")):
        for key in (spelling + "/" + distinct["cue"], spelling + "/"):
            rows = rows.fill_null(find(key, easier["key"]))

    form, lemma, cue = pl.col("form"), pl.col("lemma"), pl.col("cue")
    is_verb = (form.str.contains("(?:ed|ing)$") & (form != lemma)) | cue.is_in(["verb", "base"])
    keys = distinct.select(verb=pl.when(is_verb).then(lemma + "/v"), usual=lemma + "/")
    of_verb, usual = (find(column, definitions["key"]) for column in keys)
    distinct = distinct.with_columns(
        choices=easier["easier"].gather(rows),
        definition=easier["definition"]
        .gather(rows)
        .fill_null(definitions["definition"].gather(of_verb.fill_null(usual))),
    )
    distinct = distinct.with_columns(choices=_with_ages(distinct, vocabulary))
    return uses.join(
        distinct.drop("lemma", "age"), on=["form", "cue"], how="left", maintain_order="left"
    )


def _with_ages(uses: pl.DataFrame, vocabulary: Vocabulary) -> pl.Series:
    """A phrase is as hard as its hardest word. It is offered only if it is clearly easier."""
    offers = (
        uses.select("form", limit=pl.col("age") - YEARS_EASIER, word="choices")
        .with_row_index()
        .explode("word")
        .drop_nulls()
    )
    parts = offers.select(part=pl.col("word").str.split(" ")).with_row_index().explode("part")
    distinct = parts["part"].unique()
    types = vocabulary.describe(distinct).select(
        part=distinct, age=pl.when("is_core").then(0).otherwise("age").fill_null(np.inf)
    )
    latest = parts.join(types, on="part").group_by("index").agg(pl.max("age")).sort("index")
    is_possessive = pl.col("form").str.ends_with("'s")
    word = pl.when(is_possessive).then(pl.col("word") + "'s").otherwise("word")
    offers = offers.with_columns(word=word, age=latest["age"]).filter(
        pl.col("age") <= pl.col("limit")
    )
    lists = offers.group_by("index").agg(choices=pl.struct("word", "age"))
    rows = uses.with_row_index().select("index")
    return rows.join(lists, on="index", how="left", maintain_order="left")["choices"]


def easy_enough(age: float) -> pl.Expr:
    """The `choices` that a reader of this age knows, as text. Failing those, the easiest one."""
    choice = pl.element().struct
    limit = pl.max_horizontal(choice["age"].min(), age)
    return (
        pl.col("choices").list.eval(choice["word"].filter(choice["age"] <= limit)).list.join(", ")
    )
