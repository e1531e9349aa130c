"""Counts for each text, which add up over the pieces of a long one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.reading.running import RunningWords

_LETTERS = pl.col("form").str.count_matches(r"\p{L}") * pl.col("is_word")
AGE_BITS = 16  # of a key; they hold hundredths of a year


def count_totals(words: RunningWords, is_hard: NDArray[np.bool_] | None = None) -> pl.DataFrame:
    """A row for each text."""
    # Not a name for sure, not in the lexicon, and not built like an English term.
    is_strange = words.of_types(
        pl.col("is_word") & pl.col("age").is_null() & ~pl.col("is_technical") & ~pl.col("is_label")
    )
    counts = {
        "words": words.is_word,
        "names": words.is_name,
        "sure_names": words.is_sure_name,
        "unknown": words.is_unknown,
        "strange": is_strange & ~words.is_sure_name,
        "function_words": words["is_function"],
        "numbers": words["is_number"],
        "stops": words["is_stop"],
        "symbols": words["is_symbol"],
        "syllables": words["syllables"],
        **({"letters": words.of_types(_LETTERS)} if words.lang == "it" else {}),
    } | ({} if is_hard is None else {"hard_words": is_hard})
    totals = {name: words.per_text(values) for name, values in counts.items()}
    if words.types["more_words"].max():
        for name in ("words", "unknown", "strange"):
            totals[name] += words.per_text(words["more_words"])
    sentences = words.tokens.sentence_starts[words.sentence_words > 0]
    totals["sentences"] = np.bincount(words.text[sentences], minlength=words.texts)
    return pl.DataFrame(totals)


@dataclass(frozen=True)
class Tally:
    totals: pl.DataFrame  # a row for each text
    age_keys: NDArray[np.int64]  # a text's number and an age, sorted
    age_counts: NDArray[np.int64]
    unknown: pl.DataFrame  # text, form, count

    @classmethod
    def of(cls, words: RunningWords, is_hard: NDArray[np.bool_] | None = None) -> Tally:
        tokens, has_age = words.tokens, ~np.isnan(words.age)
        hundredths = (words.age[has_age] * 100).round().clip(0, 2**AGE_BITS - 1).astype(np.int64)
        keys, key_counts = np.unique(
            words.text[has_age] << AGE_BITS | hundredths, return_counts=True
        )
        at = np.flatnonzero(words.is_unknown)
        forms = words.types["form"].gather(tokens.ids[at]).str.strip_suffix("'s")
        unknown = pl.DataFrame({"text": words.text[at], "form": forms, "count": np.ones_like(at)})
        return cls(count_totals(words, is_hard), keys, key_counts, unknown)

    @classmethod
    def of_pieces(cls, pieces: Sequence[Tally]) -> Tally:
        """The pieces of one text."""
        keys, places = np.unique(np.concatenate([p.age_keys for p in pieces]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([p.age_counts for p in pieces]))
        unknown = pl.concat(p.unknown for p in pieces).group_by("text", "form", maintain_order=True)
        totals = pl.concat(p.totals for p in pieces).sum()
        return cls(totals, keys, counts.astype(np.int64), unknown.sum())

    def ages(self, **percentiles: float) -> pl.DataFrame:
        """`mean_age`, `sd_age`, and a column for each percentile, interpolated as NumPy's is."""
        texts, ages = self.age_keys >> AGE_BITS, (self.age_keys & 2**AGE_BITS - 1) / 100

        def total(values: NDArray[np.float64] | float) -> NDArray[np.float64]:
            return np.asarray(
                np.bincount(texts, values * self.age_counts, self.totals.height), float
            )

        sizes = total(1.0)
        divisors = np.where(sizes > 0, sizes, np.nan)
        mean = total(ages) / divisors
        columns = {"mean_age": mean, "sd_age": np.sqrt(total((ages - mean[texts]) ** 2) / divisors)}
        passed, padded = np.cumsum(self.age_counts), np.append(ages, np.nan)
        for name, percentile in percentiles.items():
            rank = (divisors - 1) * percentile / 100
            below, above = (
                padded[np.searchsorted(passed, np.cumsum(sizes) - sizes + place, "right")]
                for place in (np.floor(rank), np.ceil(rank))
            )
            columns[name] = below + (above - below) * (rank % 1)
        return pl.DataFrame(columns, nan_to_null=True)

    def unknown_words(self) -> pl.Series:
        """For each text, the commonest first."""
        lists = (
            self.unknown.group_by("text", "form", maintain_order=True)
            .sum()
            .sort("count", descending=True, maintain_order=True)
            .group_by("text")
            .agg("form")
        )
        texts = pl.int_range(self.totals.height, eager=True).to_frame("text")
        return texts.join(lists, on="text", how="left", maintain_order="left")["form"].fill_null([])
