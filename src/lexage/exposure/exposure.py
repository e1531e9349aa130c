"""The Exposure: what training learned about each word, and its saved form."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
import polars as pl

from lexage.data import bundled_model, has_bundled
from lexage.errors import LexageError, require_one_of, require_same_language
from lexage.files.saved import PathLike, Workspace, open_saved, workspace
from lexage.language.dictionary import dictionary_words
from lexage.language.lemmas import require_language
from lexage.spaces.space import Space, read_space, write_space

# The groups of the paper's ablation, by column name.
PAPER_GROUPS = {
    "lexical": r"syllables|letters|frequency_.*",
    "wordnet": r"synsets|.*_eccentricity",
    "trajectory": r"(cosine|inverse|threshold|neighbour)_.*|slope|integration.*",
}
OWN_GROUPS = (*PAPER_GROUPS, "usage", "dictionary", "spelling", "vectors")
CORPUS_GROUPS = ("lexical", "trajectory", "usage", "vectors")
GROUP_SETS = {
    "all": (*OWN_GROUPS, "pretrained", "translations"),
    "own": OWN_GROUPS,
    "paper": tuple(PAPER_GROUPS),
}
HAS_TRAJECTORY = pl.col("cosine_1").is_not_null()


def is_trajectory_feature(column: str) -> bool:
    return bool(re.fullmatch(PAPER_GROUPS["trajectory"], column))


@dataclass(frozen=True, repr=False)
class Exposure:
    """Made by `lexage.train`.

    `features` has the paper's features for each lemma, and `usage` each word's counts by source.
    `stages` has a row per stage. `space` holds the mature vectors, and `pretrained` any compact
    ones from elsewhere. `neighbours` has the English words that an encoder puts near each word of
    another language. None of it comes from a rating.
    """

    features: pl.DataFrame
    usage: pl.DataFrame
    stages: pl.DataFrame
    space: Space
    settings: dict[str, Any]
    provenance: dict[str, Any]
    pretrained: dict[str, Space] = field(default_factory=dict)
    neighbours: pl.DataFrame | None = None

    def __repr__(self) -> str:
        return f"Exposure({self.features.height:,} words, {self.stages.height} stages)"

    @classmethod
    def load(cls, folder: PathLike | Exposure | None = None, lang: str | None = None) -> Exposure:
        """One that `lexage.train` saved, or else the bundled one. Only English's has a corpus."""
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
            own, near = spaces.pop("corpus"), None
            if "neighbours.parquet" in saved.digests:
                near = pl.read_parquet(saved.file("neighbours.parquet"), glob=False)
            about = (saved.settings, saved.provenance)
            folder = cls(features, usage, stages, own, *about, spaces, near)
        require_same_language("exposure", folder.lang, lang)
        return folder

    def save(self, folder: PathLike) -> None:
        with workspace(folder, "exposure") as work:
            self.publish(work)

    def publish(self, work: Workspace) -> None:
        for name in ("features", "usage", "stages", "neighbours"):
            if (table := getattr(self, name)) is not None:
                table.write_parquet(work.draft / f"{name}.parquet")
        for name, space in ({"corpus": self.space} | self.pretrained).items():
            write_space(space, work.draft / f"{name}.npz")
        work.publish(self.settings, self.provenance)

    @property
    def lang(self) -> str:
        return str(self.settings["corpus"]["lang"])

    @property
    def corpus_words(self) -> int:
        return int(self.stages["words"][-1]) if self.stages.height else 0

    @cached_property
    def words(self) -> pl.Series:
        """Sorted: every word that a fit estimates. The dictionary adds those not in the corpus."""
        return pl.concat([self.usage["word"], dictionary_words(self.lang)]).unique().sort()

    @property
    def table(self) -> pl.DataFrame:
        """`features`, with each word's `usage` beside them."""
        return self.features.join(self.usage, on="word", how="left", maintain_order="left")

    def groups(self, features: str) -> list[str]:
        """The groups that `features` names: `all`, `own`, `paper`, or groups joined by `+`."""
        names = [name.strip() for name in re.split(r"[+,]", features)]
        for name in names:
            require_one_of("features", name, [*GROUP_SETS, *GROUP_SETS["all"]])
        has = {
            "WordNet": self.settings["wordnet"],
            "pretrained": self.pretrained,
            "translations": has_bundled(f"translations/{self.lang}"),
        } | dict.fromkeys(CORPUS_GROUPS, self.corpus_words)
        lacking = {kind.lower(): kind for kind, is_there in has.items() if not is_there}
        for name in lacking.keys() & names:
            raise LexageError(
                f"this exposure has no {lacking[name]} features; leave {name} out of --features"
            )
        if "paper" in names and not self.corpus_words:
            raise LexageError(
                f"the paper's features need a corpus, and none is bundled for {self.lang!r}; make "
                "an Exposure with lexage train, and give it with --exposure"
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
    if lang == "en":
        return Exposure.load(bundled_model("exposure", lang))
    require_language(lang)
    if not has_bundled(f"translations/{lang}"):
        raise LexageError(
            f"wordfreq has no list for language {lang!r}, so it needs a corpus; make an Exposure "
            "with lexage train, and give it with --exposure"
        )
    words = pl.DataFrame(schema={"word": pl.String})
    usage = words.with_columns(uses=0, early_uses=0)
    space = Space(words["word"], np.zeros((0, 1), np.float32))
    settings = {"corpus": {"lang": lang}, "wordnet": False}
    return Exposure(words, usage, pl.DataFrame(), space, settings, {"inputs": []})
