"""A BEAGLE space for each subcorpus, against category production."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from lexage.corpus.corpus import Corpus
from lexage.corpus.curriculum import sample_passages
from lexage.corpus.encode import encode_again
from lexage.corpus.sources import Sources
from lexage.errors import LexageError
from lexage.experience.subcorpora import Contrast
from lexage.experience.table import Experience, Integers
from lexage.files.saved import PathLike, folder_or_temporary
from lexage.memory.category import category_task, read_categories
from lexage.memory.result import TaskResult
from lexage.spaces.beagle import Beagle
from lexage.spaces.build import space_from_passages


def category_results(
    experience: Experience,
    contrasts: dict[str, Contrast],
    tasks: dict[str, PathLike],
    sources: Sources | None,
    seed: int,
    workers: int,
) -> Iterator[tuple[str, str, TaskResult]]:
    """The task's name, the contrast's, and the result."""
    if experience.runs is None:
        raise LexageError("--categories needs the text, and these counts came from a table")
    pairs = {name: read_categories(task, experience.lang) for name, task in tasks.items()}
    words = pl.concat(pairs.values())["category", "exemplar"].unpivot()["value"]
    model = Beagle(only_words=words)
    train = partial(
        space_from_passages, model=model, preprocess="lemmas", seed=seed, workers=workers
    )
    with folder_or_temporary(None) as folder:
        about = (experience.settings["corpus"], experience.provenance)
        corpus = encode_again(*about, sources, folder, workers)
        passages = _passages(corpus, experience.runs, seed)
        for name, contrast in contrasts.items():
            spaces = {
                label: train(corpus, _taken(passages, sizes, experience.sizes))
                for label, sizes in contrast.items()
            }
            for task, rows in pairs.items():
                yield task, name, category_task(rows, spaces, seed=seed)


def _passages(corpus: Corpus, runs: pl.DataFrame, seed: int) -> pl.DataFrame:
    """In a random order: each `passage`, its `section`, and that section's words `before` it."""
    passages = sample_passages(corpus, None, seed)
    run = np.searchsorted(runs["start"], corpus.sentences[corpus.passages[passages]], "right") - 1
    words = corpus.passage_totals(corpus.types["is_word"])[passages]
    table = pl.DataFrame({"passage": passages, "section": runs["section"][run], "before": words})
    return table.with_columns(pl.col("before").cum_sum().over("section") - pl.col("before"))


def _taken(passages: pl.DataFrame, sizes: Integers, whole: Integers) -> Integers:
    """Enough of each section's passages for the words that the subcorpus takes from it."""
    passage, section, before = passages.to_numpy().T
    return np.asarray(
        passage[before < np.where((sizes == whole) & (sizes > 0), np.inf, sizes)[section]]
    )
