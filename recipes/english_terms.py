"""Rebuild english_terms.parquet and english_terms.npz in src/lexage/data: a vector for each term.

    python recipes/english_terms.py DATA WORK

The mean of a sentence's vectors stands in for a transformer's state after reading it, so that
scoring needs no transformer. No level or judgement is used. It needs the `encoder` extra.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from passage_states import MODEL, PARTS, load
from scipy.linalg import solve
from scipy.sparse import csr_array, diags_array
from wordfreq import get_frequency_dict

from lexage import Exposure, Lexicon
from lexage.data import FOLDER
from lexage.reading.running import running_words
from lexage.reading.terms import SILENT, own_term, stand_in
from lexage.reading.vocabulary import Vocabulary

# The columns: the word's own statistics, then its share of the state, then its word pieces.
STATISTICS, STATE, PIECES = 24, 104, 32
STEPS = 8  # to a typical coordinate
FREQUENCY = get_frequency_dict("en")
RAREST, FEWEST_USES = 2e-7, 3


def statistics(types: pl.DataFrame) -> np.ndarray:
    """Age, frequency, and use by source. Those of punctuation are zero."""
    zipf = np.log10([FREQUENCY.get(form, 1e-8) for form in types["form"]]) + 9
    usage = types.select(word="lemma").join(
        Exposure.load(None).usage, on="word", how="left", maintain_order="left"
    )
    age = types["age"].fill_null(types["is_technical"].cast(pl.Int8) * 6 + 8).to_numpy()
    flags = types.select(pl.col("age").is_null(), "capitalised", "is_function", "is_word")
    columns = np.column_stack(
        [
            (age[:, None] - [0, 4, 5, 6, 7, 8, 10, 12]).clip(0),
            ([7, 6, 5, 4, 3, 2] - zipf[:, None]).clip(0),
            np.log1p(usage.select("^(uses|range).*$").fill_null(0).to_numpy()),
            usage.select(pl.col("^context.*$").fill_null(strategy="mean")).to_numpy(),
            types["syllables"].clip(0, 7),
            types["form"].str.len_chars().clip(0, 20),
            flags.cast(pl.Float32).to_numpy(),
        ]
    )
    columns *= types["is_word"].to_numpy()[:, None]
    return (columns / columns.std(axis=0)).astype(np.float32)


def piece_vectors(terms: pl.Series) -> np.ndarray:
    """The sum of the transformer's input vectors for each term's word pieces."""
    from transformers import AutoModel, AutoTokenizer

    table = AutoModel.from_pretrained(MODEL).get_input_embeddings().weight.detach().numpy()
    table = table - table.mean(axis=0)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    split = AutoTokenizer.from_pretrained(MODEL)(terms.to_list(), add_special_tokens=False)
    return np.array([table[pieces[:6]].sum(axis=0) for pieces in split["input_ids"]])


def leading_axes(rows: np.ndarray, count: int) -> np.ndarray:
    return np.linalg.eigh(np.cov(rows.T))[1][:, ::-1][:, :count].astype(np.float32)


def shares(bags: csr_array, states: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """Term vectors whose sums give the states: a linear map of `priors`, then each term's own."""
    gram, moments = np.eye(priors.shape[1]), 0
    for start in range(0, bags.shape[0], 20_000):
        pooled = bags[start : start + 20_000] @ priors
        gram, moments = (
            gram + pooled.T @ pooled,
            moments + pooled.T @ states[start : start + 20_000],
        )
    vectors = priors @ solve(gram, moments, assume_a="pos").astype(np.float32)

    # Ridge regression on what is left, by preconditioned conjugate gradients, all columns at once.
    by_term = bags.T.tocsr()
    diagonal = (bags * bags).sum(axis=0)[:, None] + 1
    residual = by_term @ (states - bags @ vectors)
    direction = residual / diagonal
    size = (residual * direction).sum(axis=0)
    for _ in range(15):
        product = by_term @ (bags @ direction) + direction
        step = size / (direction * product).sum(axis=0)
        vectors += step * direction
        residual -= step * product
        earlier, size = size, (residual**2 / diagonal).sum(axis=0)
        direction = residual / diagonal + size / earlier * direction
    return vectors


def main(data: Path, work: Path) -> None:
    texts, stored = zip(*(load(data, work, part) for part in range(1, PARTS + 1)), strict=True)
    vocabulary = Vocabulary(Lexicon.load())
    words = running_words(pl.concat(texts), vocabulary)
    common = vocabulary.describe(
        pl.Series([w for w, share in FREQUENCY.items() if share > RAREST / 10])
    )
    common = common.filter("is_word", pl.col("age").is_not_null() | (pl.col("capitalised") > 0))
    met = words.types.with_columns(uses=np.bincount(words.tokens.ids))
    types = (
        pl.concat([met, common.with_columns(uses=pl.lit(0, pl.Int64))])
        .with_columns(term=own_term())
        .with_columns(pl.sum("uses").over("term"))
        .sort("term", "form")
        .unique("term", keep="first", maintain_order=True)
    )
    places = pl.Enum(types["term"])
    rows = words.types.select(own_term().cast(places).to_physical()).to_series().to_numpy()
    bounds = np.append(words.tokens.sentence_starts, len(words.age))
    bags = csr_array(
        (np.ones(len(words.age), np.float32), rows[words.tokens.ids], bounds),
        (len(bounds) - 1, types.height),
    )
    bags.sum_duplicates()
    lengths = np.diff(bounds).astype(np.float32)

    # Axes are those along which whole passages differ.
    text = words.text[words.tokens.sentence_starts]
    weights = lengths / np.bincount(text, lengths)[text].astype(np.float32)
    averaging = csr_array((weights, (text, np.arange(len(text)))))
    passages = averaging @ diags_array(1 / lengths) @ bags
    states = np.concatenate([part["states"] for part in stored]).astype(np.float32)
    states = (states - states.mean(axis=0)) / (averaging @ states).std(axis=0)
    states = states @ leading_axes(averaging @ states, STATE)

    own, pieces = statistics(types), piece_vectors(types["term"])
    root = np.sqrt(lengths)
    of_state = shares(
        (diags_array(1 / root) @ bags).tocsr(),
        states * root[:, None],
        np.hstack([pieces, own / 10]),
    )
    # Of the word pieces, only what the share of the state lacks.
    pieces -= of_state @ np.linalg.lstsq(passages @ of_state, passages @ pieces)[0]
    parts = [
        part @ leading_axes(passages @ part, n) for part, n in ((own, STATISTICS), (pieces, PIECES))
    ]
    vectors = np.hstack([parts[0], of_state, parts[1]])

    frequency = pl.Series([FREQUENCY.get(term, 0.0) for term in types["term"]])
    is_kept = ~types["is_word"] | (types["uses"] >= FEWEST_USES) | (frequency > RAREST)
    table = types.select("term", stand_in=stand_in(), vector=pl.Series(vectors))
    rare = table.filter(~is_kept).partition_by("stand_in", as_dict=True)
    means = {term: group["vector"].to_numpy().mean(axis=0) for (term,), group in rare.items()}
    means[SILENT] = np.zeros(vectors.shape[1], np.float32)
    kept = table.filter(is_kept, ~pl.col("term").is_in(list(means))).drop("stand_in")
    table = pl.concat(
        [kept, pl.DataFrame({"term": list(means), "vector": np.array(list(means.values()))})]
    ).sort("term")

    vectors = table["vector"].to_numpy()
    steps = np.full(vectors.shape[1], STEPS / 2)
    steps[:STATISTICS] = 2 * STEPS
    scales = np.sqrt((vectors**2).mean(axis=0)) / steps
    coded = (vectors / scales).round().clip(-127, 127)
    table.select("term").write_parquet(FOLDER / "english_terms.parquet", compression_level=19)
    np.savez(FOLDER / "english_terms.npz", vectors=coded.astype(np.int8), scales=scales)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
