"""Rebuild english_levels.npz in src/lexage/data, from CLEAR's Lexile bands and judgements.

    python recipes/english_levels.py DATA

The settings were chosen on the half of the excerpts that `is_for_tuning`, and on no other texts.
"""

import sys
from dataclasses import asdict
from pathlib import Path
from zlib import crc32

import numpy as np
import polars as pl
from scipy.linalg import solve

from lexage.data import FOLDER
from lexage.reading.levels import LevelModel, likeness
from lexage.reading.profile import PASSAGE, Profile
from lexage.reading.running import running_words
from lexage.reading.vocabulary import Vocabulary

PARTS = {"statistics": 24, "state": 104, "pieces": 32}  # of a term's vector
# Each block's variance: in the Lexile model, in the linear trend, and inside the kernel.
BLOCKS = {
    "lengths_and_ages": (3, 0.08, 0.05),
    "repetition": (0, 0.002, 0.04),
    "uses/statistics": (1, 0.05, 0.01),
    "uses/state": (0.02, 0.05, 0.34),
    "uses/pieces": (0, 0.002, 0),
    "fresh/statistics": (0, 0.02, 0.01),
    "fresh/state": (0, 0.005, 0.025),
    "fresh/pieces": (0, 0.002, 0.005),
    "openings/state": (0, 0.001, 0.035),
}
KERNEL_AXES, KERNEL_VARIANCE, NOISE = 160, 0.42, 0.25
LINEAR_NOISE = 0.15
SAMPLE_WORDS = 25


def read_clear(data: Path) -> pl.DataFrame:
    """A band is given by its middle (700), or by its ends (610L-800L)."""
    clear = pl.read_parquet(data / "graded" / "clear.parquet")
    ends = pl.col("lexile_band").str.extract_all(r"\d+").cast(pl.List(pl.Float64))
    return clear.with_columns(
        lexile=ends.list.mean().round_sig_figs(2) // 100 * 100,
        difficulty=-pl.col("easiness"),
        is_for_tuning=pl.Series([crc32(name.encode()) % 2 == 0 for name in clear["id"]]),
    )


def profile_of(texts: pl.Series) -> Profile:
    return Profile.of(running_words(texts, Vocabulary.load(None, "en")))


def block_scales(features: np.ndarray, profile: Profile) -> np.ndarray:
    """Shape (features, 3): the factors that give the blocks their variances."""
    poolings = ("uses", "fresh", "openings")
    plain = [name for name in ("lengths_and_ages", "repetition") for _ in getattr(profile, name).T]
    names = np.array(
        plain
        + [f"{of}/{part}" for of in poolings for part, size in PARTS.items() for _ in range(size)]
    )
    spread = features.std(axis=0)
    units = np.tile(np.load(FOLDER / "english_terms.npz")["scales"], len(poolings))
    # Principal components keep their relative sizes, or for the statistics the roots of those.
    scales = np.append(1 / spread[: len(plain)], units)
    is_statistic = np.char.endswith(names, "statistics")
    scales[is_statistic] /= np.sqrt(scales * spread)[is_statistic]
    table = np.zeros((len(names), 3))
    for name, variances in BLOCKS.items():
        own = names == name
        table[own] = scales[own, None] * np.sqrt(
            np.array(variances) / ((scales * spread)[own] ** 2).sum()
        )
    return table


def ridge(features: np.ndarray, values: np.ndarray, scales: np.ndarray) -> np.ndarray:
    scaled = features * scales
    gram = scaled.T @ scaled + LINEAR_NOISE * np.eye(len(scales))
    return scales * solve(gram, scaled.T @ values, assume_a="pos")


def fit(clear: pl.DataFrame) -> LevelModel:
    profile = profile_of(clear["text"])
    assert len(profile.text) == clear.height, "an excerpt is one passage"
    features = profile.features(np.arange(clear.height)).astype(np.float64)
    centre = features.mean(axis=0)
    features -= centre
    for_lexile, for_trend, for_kernel = block_scales(features, profile).T
    lexile, difficulty = (clear[name].to_numpy() for name in ("lexile", "difficulty"))
    means = np.array([lexile.mean(), difficulty.mean(), difficulty.mean()])
    lexile, difficulty = lexile - means[0], difficulty - means[1]

    of_lexile = ridge(features, lexile, for_lexile)
    plain = ridge(features, difficulty, np.hypot(for_trend, for_kernel / 2))

    axes = (
        for_kernel[:, None]
        * np.linalg.svd(features * for_kernel, full_matrices=False)[2][:KERNEL_AXES].T
    )
    examples = (features @ axes).astype(np.float16).astype(np.float32)
    trends = features * for_trend
    kernel = trends @ trends.T + KERNEL_VARIANCE * likeness(examples, examples)
    duals = solve(kernel + NOISE * np.eye(clear.height), difficulty, assume_a="pos")
    weights = np.column_stack([of_lexile, plain, for_trend * (trends.T @ duals)])

    # How far an excerpt's first few words are from the whole gives the error of a short text.
    starts = profile_of(
        clear["text"]
        .str.extract(rf"(?s)^((?:\S+\s+){{{SAMPLE_WORDS - 10}}}.*?[.!?])\s")
        .fill_null(clear["text"])
    )
    strays = (
        starts.times(weights.astype(np.float32))[:, 0] - (features + centre) @ of_lexile
    ) / np.sqrt((1 / starts.words - 1 / PASSAGE).clip(1e-3))
    margins = [
        np.quantile(np.abs(errors), 0.9) for errors in (features @ of_lexile - lexile, strays)
    ]
    parts = (
        weights,
        means - centre @ weights,
        axes,
        centre @ axes,
        examples,
        KERNEL_VARIANCE * duals,
        margins,
    )
    return LevelModel(*(np.asarray(part, np.float32) for part in parts))


if __name__ == "__main__":
    model = asdict(fit(read_clear(Path(sys.argv[1]))))
    model["examples"] = model["examples"].astype(np.float16)
    np.savez(FOLDER / "english_levels.npz", **model)
