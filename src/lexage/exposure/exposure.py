"""The Exposure: what training learned about each word, and its saved form."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import polars as pl

from lexage.data import bundled_model
from lexage.errors import LexageError, require_one_of, require_same_language
from lexage.files.saved import PathLike, Workspace, open_saved, workspace
from lexage.language.dictionary import dictionary_words
from lexage.spaces.space import Space, read_space, write_space

# The groups of the paper's ablation, by column name.
PAPER_GROUPS = {
    "lexical": r"syllables|letters|frequency_.*",
    "wordnet": r"synsets|.*_eccentricity",
    "trajectory": r"(cosine|inverse|threshold|neighbour)_.*|slope|integration.*",
}
OWN_GROUPS = (*PAPER_GROUPS, "usage", "dictionary", "spelling", "vectors")
GROUP_SETS = {"all": (*OWN_GROUPS, "pretrained"), "own": OWN_GROUPS, "paper": tuple(PAPER_GROUPS)}
HAS_TRAJECTORY = pl.col("cosine_1").is_not_null()


def is_trajectory_feature(column: str) -> bool:
    return bool(re.fullmatch(PAPER_GROUPS["trajectory"], column))


@dataclass(frozen=True, repr=False)
class Exposure:
    """Made by `lexage.train`.

    `features` has the paper's features for each lemma, and `usage` each word's counts by source.
    `stages` has a row per stage. `space` holds the mature vectors, and `pretrained` any compact
    ones from elsewhere. None of it comes from a rating.
    """

    features: pl.DataFrame
    usage: pl.DataFrame
    stages: pl.DataFrame
    space: Space
    settings: dict[str, Any]
    provenance: dict[str, Any]
    pretrained: dict[str, Space] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Exposure({self.features.height:,} words, {self.stages.height} stages)"

    @classmethod
    def load(
        cls, folder: "PathLike | Exposure | None" = None, lang: str | None = None
    ) -> "Exposure":
        """One that `lexage.train` saved. Without a folder, the bundled one."""
        if folder is None:
            return _bundled(lang or "en")
        if not isinstance(folder, Exposure):
            saved = open_saved(folder, "exposure")
            features, usage, stages = (
                pl.read_parquet(saved.file(f"{name}.parquet"), glob=False)
                for name in ("features", "usage", "stages")
            )
            spaces = {
                name.removesuffix(".npz"): read_space(saved.file(name))
                for name in saved.digests
                if name.endswith(".npz")
            }
            own = spaces.pop("corpus")
            folder = cls(features, usage, stages, own, saved.settings, saved.provenance, spaces)
        require_same_language("exposure", folder.lang, lang)
        return folder

    def save(self, folder: PathLike) -> None:
        with workspace(folder, "exposure") as work:
            self.publish(work)

    def publish(self, work: Workspace) -> None:
        for name in ("features", "usage", "stages"):
            getattr(self, name).write_parquet(work.draft / f"{name}.parquet")
        for name, space in ({"corpus": self.space} | self.pretrained).items():
            write_space(space, work.draft / f"{name}.npz")
        work.publish(self.settings, self.provenance)

    @property
    def lang(self) -> str:
        return str(self.settings["corpus"]["lang"])

    @cached_property
    def words(self) -> pl.Series:
        """Sorted: every word that a fit estimates. The dictionary adds those not in the corpus."""
        return pl.concat([self.usage["word"], dictionary_words(self.lang)]).unique().sort()

    @property
    def table(self) -> pl.DataFrame:
        """`features`, with each word's `usage` beside them."""
        return self.features.join(self.usage, on="word", how="left", maintain_order="left")

    def has_same_input(self, provenance: dict[str, Any]) -> bool:
        ours, theirs = self.provenance["inputs"], provenance["inputs"]
        return [entry["sha256"] for entry in ours] == [entry["sha256"] for entry in theirs]

    def groups(self, features: str) -> list[str]:
        """The groups that `features` names: `all`, `own`, `paper`, or groups joined by `+`."""
        names = [name.strip() for name in re.split(r"[+,]", features)]
        for name in names:
            require_one_of("features", name, [*GROUP_SETS, *GROUP_SETS["all"]])
        has = {"WordNet": self.settings["wordnet"], "pretrained": self.pretrained}
        lacking = {kind.lower(): kind for kind, is_there in has.items() if not is_there}
        for name in lacking.keys() & names:
            raise LexageError(
                f"this exposure has no {lacking[name]} features; leave {name} out of --features"
            )
        groups = [group for name in names for group in GROUP_SETS.get(name, [name])]
        return [group for group in groups if group not in lacking]

    def columns(self, features: str = "paper") -> list[str]:
        """The columns of the paper's features that `features` takes in."""
        groups = self.groups(features)
        wanted = "|".join(pattern for name, pattern in PAPER_GROUPS.items() if name in groups)
        return [column for column in self.features.columns if re.fullmatch(wanted, column)]


@cache
def _bundled(lang: str) -> Exposure:
    return Exposure.load(bundled_model("exposure", lang))
