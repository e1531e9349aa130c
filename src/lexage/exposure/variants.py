"""Training an Exposure again with one thing changed, for the paper's comparisons."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexage.corpus.corpus import Corpus
from lexage.corpus.curriculum import Curriculum, sample_passages
from lexage.corpus.encode import encode_again, have_same_input
from lexage.corpus.sources import Sources
from lexage.errors import LexageError
from lexage.exposure.exposure import Exposure
from lexage.exposure.train import Recipe, expose
from lexage.files.saved import PathLike, folder_or_temporary, workspace
from lexage.options import take_fields
from lexage.progress import log
from lexage.spaces.models import MODELS, named_model


@dataclass
class Variants:
    """Trains into `folder`, and reuses what it finds there from the same input and settings."""

    base: Exposure
    sources: Sources | None
    folder: Path
    workers: int | None

    def recipe(self, **changes: Any) -> Recipe:
        """The base's recipe, with these fields of Curriculum or of its model changed."""
        settings = self.base.settings
        if settings["model"]["name"] not in MODELS:
            raise LexageError("this analysis trains again, but the exposure's model is your own")
        given = settings["curriculum"] | settings["model"] | changes
        curriculum = Curriculum(**take_fields(Curriculum, given))
        model = named_model(given["name"], given)
        return Recipe(curriculum, model, settings["wordnet"], settings["seed"])

    def changed(self, setting: str, value: Any) -> Exposure:
        recipe = self.recipe(**{setting: value})
        if recipe == self.recipe():
            return self.base
        if setting == "order":
            recipe = replace(recipe, curriculum=replace(recipe.curriculum, descending=False))
        return replace(self._trained(f"{setting}-{value}", recipe), pretrained=self.base.pretrained)

    def half(self, number: int) -> Exposure:
        """From the first or second of two random halves of the passages."""
        recipe = self.recipe()
        return self._trained(
            f"half-{number}",
            recipe,
            lambda corpus: sample_passages(corpus, None, recipe.seed)[number - 1 :: 2],
        )

    def with_model(self, name: str, words: int | None = None) -> Exposure:
        """With another model's stages, from the whole corpus or a sample of this many words."""
        base = self.recipe()
        recipe = replace(base, model=named_model(name, {"min_count": base.min_count}))
        if words is None or words >= self.base.corpus_words:
            return self._trained(name, recipe)
        return self._trained(
            f"{name}-{words}", recipe, lambda corpus: sample_passages(corpus, words, base.seed)
        )

    def _trained(
        self,
        name: str,
        recipe: Recipe,
        passages: Callable[[Corpus], NDArray[np.int64] | None] = lambda _: None,
    ) -> Exposure:
        out = self.folder / f"{name}.exposure"
        changed = {"curriculum": asdict(recipe.curriculum), "model": recipe.model.settings}
        own = {key: value for key, value in self.base.settings.items() if key != "pretrained"}
        with suppress(LexageError):
            kept = Exposure.load(out)
            if kept.settings == own | changed and have_same_input(
                self.base.provenance, kept.provenance
            ):
                return kept
        among = passages(self._corpus)
        log.info("training %s", name)
        with workspace(out, "exposure") as work:
            exposure = expose(self._corpus, recipe, work.scratch, self.workers, among=among)
            exposure.publish(work)
        return exposure

    @cached_property
    def _corpus(self) -> Corpus:
        about = (self.base.settings["corpus"], self.base.provenance)
        return encode_again(*about, self.sources, self.folder / "corpus", self.workers)


@contextmanager
def variants_of(
    base: Exposure, corpus: Sources | None, keep: PathLike | None, workers: int | None
) -> Iterator[Variants]:
    with folder_or_temporary(keep) as folder:
        yield Variants(base, corpus, folder, workers)
