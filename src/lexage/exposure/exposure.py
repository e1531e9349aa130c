"""The Exposure: what training learned about each word, and its saved form."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError, require_one_of
from lexage.files.saved import PathLike, Workspace, open_saved, workspace
from lexage.spaces.space import Space

# The groups of the paper's ablation, by column name.
FEATURE_GROUPS = {
    "lexical": r"syllables|letters|frequency_.*",
    "wordnet": r"synsets|.*_eccentricity",
    "trajectory": r"(cosine|inverse|threshold|neighbour)_.*|slope|integration.*",
}
HAS_TRAJECTORY = pl.col("cosine_1").is_not_null()


def is_trajectory_feature(column: str) -> bool:
    return bool(re.fullmatch(FEATURE_GROUPS["trajectory"], column))


@dataclass(frozen=True, repr=False)
class Exposure:
    """Made by `lexage.train`.

    `features` has a row per lemma: `word`, `count`, and the features, none of which comes from
    a rating. `stages` has a row per stage. `space` holds the mature vectors.
    """

    features: pl.DataFrame
    stages: pl.DataFrame
    space: Space
    settings: dict[str, Any]
    provenance: dict[str, Any]

    def __repr__(self) -> str:
        return f"Exposure({self.features.height:,} words, {self.stages.height} stages)"

    @classmethod
    def load(cls, folder: "PathLike | Exposure") -> "Exposure":
        if isinstance(folder, Exposure):
            return folder
        saved = open_saved(folder, "exposure")
        features, stages, words = (
            pl.read_parquet(saved.file(f"{name}.parquet"), glob=False)
            for name in ("features", "stages", "vector_words")
        )
        space = Space(words["word"], np.load(saved.file("vectors.npy"), allow_pickle=False))
        return cls(features, stages, space, saved.settings, saved.provenance)

    def save(self, folder: PathLike) -> None:
        with workspace(folder, "exposure") as work:
            self.publish(work)

    def publish(self, work: Workspace) -> None:
        self.features.write_parquet(work.draft / "features.parquet")
        self.stages.write_parquet(work.draft / "stages.parquet")
        self.space.words.to_frame("word").write_parquet(work.draft / "vector_words.parquet")
        np.save(work.draft / "vectors.npy", self.space.vectors, allow_pickle=False)
        work.publish(self.settings, self.provenance)

    @property
    def lang(self) -> str:
        return str(self.settings["corpus"]["lang"])

    def columns(self, features: str = "paper") -> list[str]:
        """The features in `paper` (every group), or in groups joined by `+` or commas."""
        groups = [group.strip() for group in re.split(r"[+,]", features)]
        for group in groups:
            require_one_of("features", group, ["paper", *FEATURE_GROUPS])
        if "wordnet" in groups and not self.settings["wordnet"]:
            raise LexageError(
                "this exposure has no WordNet features; leave wordnet out of --features"
            )
        wanted = "|".join(p for name, p in FEATURE_GROUPS.items() if {name, "paper"} & set(groups))
        return [column for column in self.features.columns if re.fullmatch(wanted, column)]
