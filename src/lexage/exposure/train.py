"""From documents to an Exposure: Age of Exposure 2.0 (Botarleanu et al. 2022)."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.corpus.corpus import Corpus
from lexage.corpus.curriculum import Curriculum, Stage, plan_stages
from lexage.corpus.encode import Encoding, check_language, encoded_for
from lexage.corpus.sources import Sources
from lexage.errors import LexageError, require_at_least
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure
from lexage.exposure.lexical import lexical_features, with_wordnet
from lexage.exposure.neighbourhood import neighbourhood_features
from lexage.exposure.pretrained import Pretrained
from lexage.exposure.stages import train_stages
from lexage.exposure.trajectories import trajectory_features
from lexage.exposure.usage import usage_table
from lexage.files.saved import PathLike, folder_or_temporary, workspace
from lexage.language.dictionary import dictionary_words
from lexage.language.lemmas import is_in_dictionary
from lexage.options import take_fields
from lexage.parallel import side_by_side, worker_count
from lexage.progress import counted, log
from lexage.spaces.alignment import align
from lexage.spaces.models import named_model
from lexage.spaces.space import StageModel, read_space
from lexage.spaces.word2vec import Word2Vec

FEWEST_WORDS = 20
MIN_COUNT = 5


@dataclass(frozen=True)
class Recipe:
    """Everything but the Corpus that decides what an Exposure holds."""

    curriculum: Curriculum = field(default_factory=Curriculum)
    model: StageModel = field(default_factory=Word2Vec)
    wordnet: bool = True
    seed: int = 0

    @property
    def min_count(self) -> int:
        return int(self.model.settings.get("min_count", 1))


def train(
    corpus: Sources | Corpus,
    out: PathLike | None = None,
    *,
    model: str | StageModel | None = None,
    wordnet: bool = True,
    vectors: PathLike | None = None,
    encoder: PathLike | None = None,
    seed: int = 0,
    workers: int | None = None,
    **options: Any,
) -> Exposure:
    """Train a model on ever more of a corpus, and describe how each word's vector matures.

    `corpus` is a path, folder or glob, a list of them or of texts, a frame, or a Corpus.
    `options` are fields of `Encoding`, `Curriculum` and the model: the command's options, with
    underscores. `model` replaces word2vec, by name or as an object. `vectors` and `encoder` add
    pretrained knowledge of words. With `out`, the result is saved there, and a killed run resumes
    from its finished stages.
    """
    require_at_least(0, seed=seed)
    workers = worker_count(workers)
    encoding = {} if isinstance(corpus, Corpus) else take_fields(Encoding, options)
    curriculum = Curriculum(**take_fields(Curriculum, options))
    if model is None or isinstance(model, str):
        options.setdefault("min_count", MIN_COUNT)
        model = named_model(model or "word2vec", options)
    recipe = Recipe(curriculum, model, wordnet, seed)
    if options:
        raise TypeError(f"train() cannot use these options: {', '.join(options)}")

    pretrained = Pretrained(vectors, encoder)

    with folder_or_temporary(out) as folder, workspace(folder, "exposure") as work:
        seconds: dict[str, float] = {}
        with ExitStack() as stack:
            with _timed(seconds, "corpus"):
                corpus = stack.enter_context(encoded_for(work, corpus, workers, encoding))
            check_language(corpus)
            exposure = expose(corpus, recipe, work.scratch, workers, seconds=seconds)
            with _timed(seconds, "pretrained"):
                exposure = pretrained.added_to(exposure, work.scratch)
        exposure.publish(work)
    return exposure


def expose(
    corpus: Corpus,
    recipe: Recipe,
    scratch: Path,
    workers: int | None,
    *,
    among: NDArray[np.int64] | None = None,
    seconds: dict[str, float] | None = None,
) -> Exposure:
    """The Exposure of a Corpus, or of the passages `among`. Stages are kept in `scratch`."""
    seconds = {} if seconds is None else seconds
    with _timed(seconds, "order"):
        stages = plan_stages(corpus, recipe.curriculum, recipe.seed, among)
        _check_size(stages[-1], recipe.min_count)
    wordnet = recipe.wordnet and corpus.lang == "en"
    if not wordnet:
        log.warning("no WordNet features: %s", "English only" if recipe.wordnet else "turned off")
    with _timed(seconds, "stages"):
        paths = train_stages(stages, recipe.model, recipe.seed, scratch, workers)

    with _timed(seconds, "features"):
        mature = read_space(paths[-1])

        def aligned(path: Path) -> tuple[Any, int]:
            space = read_space(path)
            return getattr(recipe.model, "align", align)(space, mature), len(space.words)

        alignments, sizes = zip(*side_by_side(aligned, paths[:-1], workers), strict=True)
        paths_taken = trajectory_features(np.column_stack([a.cosines for a in alignments]))
        by_vector = paths_taken.hstack(neighbourhood_features(mature, workers))
        table = lexical_features(stages)
        table = with_wordnet(table) if wordnet else table
        table = table.join(
            by_vector.with_columns(word=mature.words), on="word", how="left", maintain_order="left"
        )
        # Rare strings are mostly misprints, unless a dictionary vouches for them.
        is_common = HAS_TRAJECTORY | (pl.col("count") >= recipe.min_count)
        table = table.filter(is_common | is_in_dictionary(table["word"], corpus.lang))
        usage = usage_table(stages)
        usage = usage.filter(
            (pl.col("uses") >= recipe.min_count)
            | pl.col("word").is_in(
                pl.concat([table["word"], dictionary_words(corpus.lang)]).implode()
            )
        )

    if sizes[0] <= mature.vectors.shape[1]:
        log.warning(
            "stage 1 has %s for %d dimensions, so its cosines say little; add text or lower "
            "--dimensions",
            *(counted(sizes[0], "word"), mature.vectors.shape[1]),
        )
    summary = {
        "stage": range(1, len(stages) + 1),
        "passages": [len(stage.passages) for stage in stages],
        "words": [stage.words for stage in stages],
        "vocabulary": [*sizes, len(mature.words)],
        "disparity": [*(alignment.disparity for alignment in alignments), 0.0],
    }
    settings = {
        "corpus": corpus.saved.settings,
        "curriculum": asdict(recipe.curriculum),
        "model": recipe.model.settings,
        "wordnet": wordnet,
        "seed": recipe.seed,
    }
    origin = {key: corpus.saved.provenance[key] for key in ("inputs", "lemmatiser", "words")}
    return Exposure(
        table, usage, pl.DataFrame(summary), mature, settings, origin | {"seconds": seconds}
    )


def _check_size(mature: Stage, min_count: int) -> None:
    vocabulary = int(np.count_nonzero(mature.term_counts >= min_count))
    if vocabulary < FEWEST_WORDS:
        raise LexageError(
            f"the corpus is too small: it has {counted(vocabulary, 'content word')} seen "
            f"{min_count} times or more, and training needs {FEWEST_WORDS}; add text"
        )
    log.info(
        "training on %s in %s",
        *(counted(mature.words, "word"), counted(len(mature.passages), "passage")),
    )


@contextmanager
def _timed(seconds: dict[str, float], phase: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[phase] = round(time.perf_counter() - started, 2)
