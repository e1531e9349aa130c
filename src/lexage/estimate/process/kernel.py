"""How alike two words are.

    kernel = table * (level + meaning) + share * meaning

`table` is a radial basis function of the numeric features, each with a scale of its own. `meaning`
is a weighted sum: exp(sharpness * (cosine - 1)) for each set of vectors, and the cosine of each
bag of terms. The product lets meaning matter differently for common words and for rare ones.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.exposure.describe import Description

Floats = NDArray[np.float64]
Matrix = NDArray[np.float32]
Rows = NDArray[np.int64] | slice

# Where learning starts, for ratings of variance 1. Chosen on the tuning third of the words alone.
SCALES = {
    "inflected|abroad.*": 0.28,
    "transfer|.*_age": 0.06,
    "covariate_.*|english_.*|.*_weight|family_zipf": 0.085,
    "prior|context_.*|zipf|lemma_zipf": 0.13,
    "syllables|cosine_.*|parts_early|family_early_uses": 0.065,
    "range_.*|early_uses|start_early|gloss_early": 0.025,
    "threshold_.*|letters|depth|integration": 0.004,
    ".*": 0.012,
}
# The easiest source's counts start here, since it is the nearest to what children hear.
EASIEST_SOURCE_SCALE = 0.06
WEIGHTS = {
    "encoder": 0.3,
    "english": 0.03,
    "vectors": 0.035,
    "corpus": 0.007,
    "definition": 0.005,
    "spelling": 0.01,
    "family": 0.006,
}
# Without an encoder, the other kinds of meaning have more to explain.
WITHOUT_ENCODER = 5
SHARPNESS, LEVEL, SHARE, NOISE_FLOOR, RATER_NOISE = 0.45, 0.3, 0.85, 0.01, 0.09
# What ages transferred from other languages leave unexplained is more local, and noisier.
AFTER_TRANSFER = 1.5, 0.9, 0.35


@dataclass(frozen=True)
class Inputs:
    """A Description as arrays, with a row per word."""

    columns: list[str]
    table: Matrix
    vectors: dict[str, Matrix]
    bags: dict[str, csr_array]

    @classmethod
    def of(cls, described: Description, rated: int) -> Inputs:
        """Centres, and the weights of terms, come from the first `rated` words alone."""
        size, table = len(described.words), described.table
        x = table.to_numpy(order="c") if table.width else np.zeros((size, 0), np.float32)
        bags = {name: _tf_idf(pairs, size, rated) for name, pairs in described.bags.items()}
        return cls(table.columns, x - x[:rated].mean(axis=0), described.vectors, bags)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def trend(self) -> Matrix:
        """Ones, and other models' estimates. Far from rated words, only these count."""
        columns = [i for i, name in enumerate(self.columns) if name in ("prior", "transfer")]
        return np.asarray(np.c_[np.ones(len(self), np.float32), self.table[:, columns]])

    def __getitem__(self, rows: Rows) -> Inputs:
        vectors = {name: matrix[rows] for name, matrix in self.vectors.items()}
        bags = {name: matrix[rows] for name, matrix in self.bags.items()}
        return Inputs(self.columns, self.table[rows], vectors, bags)


def _tf_idf(pairs: pl.DataFrame, size: int, rated: int) -> csr_array:
    """Rows at length 1, less the terms that no rated word has, since they can match nothing."""
    counts = pairs.filter(pl.col("row") < rated).group_by("term").len().sort("term")
    pairs = pairs.join(counts.with_row_index("column"), on="term", how="left")
    rows, columns = pairs["row"].to_numpy(), pairs["column"].cast(pl.Int32).fill_null(-1).to_numpy()
    weights = 1 + np.log((rated + 1) / (pairs["len"].fill_null(0).to_numpy() + 1))
    # Whole numbers add up the same in any order.
    squares = np.bincount(rows, np.round(weights**2 * 2**16), size) / 2**16
    values, is_shared = (weights / np.sqrt(squares[rows])).astype(np.float32), columns >= 0
    places = (rows[is_shared].astype(np.int32), columns[is_shared])
    return csr_array((values[is_shared], places), (size, max(counts.height, 1)))


@dataclass(frozen=True)
class Kernel:
    """`values` holds every parameter, so that learning can treat them as one vector."""

    values: Floats
    widths: tuple[int, int, int]  # columns, sets of vectors, bags

    @classmethod
    def initial(cls, inputs: Inputs) -> Kernel:
        scales = [
            next(scale for pattern, scale in SCALES.items() if re.fullmatch(pattern, column))
            for column in inputs.columns
        ]
        by_source = [i for i, name in enumerate(inputs.columns) if re.match("uses_|range_", name)]
        for i in by_source[:2]:
            scales[i] = EASIEST_SOURCE_SCALE
        is_transferred = "transfer" in inputs.columns
        factor = 1 if "encoder" in inputs.vectors and not is_transferred else WITHOUT_ENCODER
        weights = [factor * WEIGHTS[name] for name in (*inputs.vectors, *inputs.bags)]
        sharp, level, floor = AFTER_TRANSFER if is_transferred else (SHARPNESS, LEVEL, NOISE_FLOOR)
        if is_transferred:
            weights = [min(weight, factor * WEIGHTS["english"]) for weight in weights]
        values = [
            *scales,
            *weights,
            *[sharp] * len(inputs.vectors),
            level,
            SHARE,
            floor,
            RATER_NOISE,
        ]
        return cls(np.array(values), (len(scales), len(inputs.vectors), len(inputs.bags)))

    @property
    def parts(self) -> list[Matrix]:
        """Scales, weights, sharpnesses, then level and share, and the two kinds of noise."""
        columns, sets, bags = self.widths
        ends = np.cumsum([columns, sets + bags, sets, 2])
        return np.split(self.values.astype(np.float32), ends)

    @property
    def variance(self) -> float:
        """Of any word, before a rating has been seen."""
        _, weights, _, (level, share), _ = self.parts
        return float(level + (1 + share) * weights.sum())

    def noise(self, scarcity: Floats) -> Floats:
        """`scarcity` is the usual number of raters over each word's own."""
        return np.asarray(self.values[-2] + self.values[-1] * scarcity)

    def between(self, a: Inputs, b: Inputs) -> Matrix:
        level, share = self.parts[3]
        meaning = np.zeros((len(a), len(b)), np.float32)
        for term in self._meanings(a, b):
            meaning += term
        table = self._table(a, b)
        result = table * level
        table += share
        table *= meaning
        result += table
        return np.asarray(result)

    def _table(self, a: Inputs, b: Inputs) -> Matrix:
        left, right = a.table * self.parts[0], b.table * self.parts[0]
        exponent = left @ right.T
        exponent -= np.square(left).sum(axis=1, keepdims=True) / 2
        exponent -= np.square(right).sum(axis=1) / 2
        return np.asarray(np.exp(exponent, out=exponent))

    def _meanings(self, a: Inputs, b: Inputs) -> Iterator[Matrix]:
        _, weights, sharpnesses, _, _ = self.parts
        for name, weight, sharpness in zip(a.vectors, weights, sharpnesses, strict=False):
            exponent = (a.vectors[name] * sharpness) @ b.vectors[name].T
            exponent += np.log(weight) - sharpness
            yield np.exp(exponent, out=exponent)
        for name, weight in zip(a.bags, weights[len(a.vectors) :], strict=True):
            yield ((a.bags[name] * weight) @ b.bags[name].T).toarray()

    def gradient(self, inputs: Inputs, ratings: Floats, scarcity: Floats) -> Floats:
        """Of the negative log likelihood of these ratings, by the logarithm of each parameter."""
        scales, weights, sharpnesses, (level, share), (floor, per_rater) = self.parts
        table, terms = self._table(inputs, inputs), list(self._meanings(inputs, inputs))
        # A word is wholly like itself, even if it has no vector or no definition.
        for term, weight in zip(terms, weights, strict=True):
            np.fill_diagonal(term, weight)
        meaning = sum(terms, np.zeros_like(table))
        product = table * (level + meaning)
        covariance = product + share * meaning
        covariance[np.diag_indices(len(inputs))] += self.noise(scarcity)
        by_entry = _inverse(covariance)
        solved = by_entry @ ratings.astype(np.float32)
        by_entry -= np.outer(solved, solved)

        scaled, product = inputs.table * scales, product * by_entry
        by_scale = 2 * ((product @ scaled) * scaled).sum(axis=0) - 2 * product.sum(1) @ scaled**2
        by_meaning = by_entry * (table + share)
        by_weight = [np.vdot(by_meaning, term) for term in terms]
        by_sharpness = [
            np.vdot(by_meaning, term * np.log(term / weight))
            for term, weight, _ in zip(terms, weights, sharpnesses, strict=False)
        ]
        by_mix = [level * np.vdot(by_entry, table), share * np.vdot(by_entry, meaning)]
        by_noise = [floor * by_entry.trace(), per_rater * (by_entry.diagonal() @ scarcity)]
        return np.asarray(np.r_[by_scale, by_weight, by_sharpness, by_mix, by_noise] / 2, float)


def _inverse(covariance: Matrix) -> Matrix:
    root = inverse_root(covariance)
    return np.asarray(root.T @ root)


def inverse_root(covariance: Matrix) -> Matrix:
    """The inverse of the lower Cholesky factor.

    By halves, so that nearly all the work is in matrix products: NumPy's `inv` would double the
    precision, and SciPy's routines hold the GIL.
    """
    half = len(covariance) // 2
    if half < 32:
        return np.linalg.inv(np.linalg.cholesky(covariance))
    root = np.zeros_like(covariance)
    root[:half, :half] = top = inverse_root(covariance[:half, :half])
    below = covariance[half:, :half] @ top.T
    root[half:, half:] = bottom = inverse_root(covariance[half:, half:] - below @ below.T)
    root[half:, :half] = -bottom @ (below @ top)
    return root
