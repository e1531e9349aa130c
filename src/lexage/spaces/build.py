"""From documents to a Space, by any of the models."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexage.corpus.conditions import Conditions, satisfied
from lexage.corpus.corpus import Corpus
from lexage.corpus.curriculum import Stage, sample_passages
from lexage.corpus.encode import Encoding, check_language, encoded_for
from lexage.corpus.metadata import apart_from_sheet, described_documents
from lexage.corpus.sources import Sources
from lexage.errors import LexageError, require_at_least, require_one_of
from lexage.files.saved import PathLike, folder_or_temporary, workspace
from lexage.files.word_lists import read_every_cell, read_words
from lexage.options import take_fields
from lexage.parallel import worker_count
from lexage.progress import counted, log, progress
from lexage.ratings.tasks import TableLike
from lexage.spaces.entries import PREPROCESSING
from lexage.spaces.models import Model, named_model
from lexage.spaces.space import Space


def train_space(
    corpus: Sources | Corpus,
    out: PathLike | None = None,
    *,
    model: str | Model = "lsa",
    preprocess: str = "lemmas",
    where: Conditions = None,
    metadata: TableLike | None = None,
    sample: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    **options: Any,
) -> Space:
    """Train `lsa`, `beagle` or `word2vec` on a corpus, given as for `train`.

    `preprocess` is `lemmas`, of content words and names, or `paper`: every word in lower case.
    `where` chooses documents by their own metadata or that of a `metadata` sheet, and `sample`
    takes random passages of those up to that many words. `options` are fields of `Encoding` and of
    the model; BEAGLE's `only_words` and `stop_words` may be a file, or a list of Paths.
    """
    require_one_of("preprocessing", preprocess, PREPROCESSING)
    require_at_least(0, seed=seed)
    require_at_least(1, sample=1 if sample is None else sample)
    workers = worker_count(workers)
    encoding = {} if isinstance(corpus, Corpus) else take_fields(Encoding, options)
    lang = corpus.lang if isinstance(corpus, Corpus) else Encoding(**encoding).lang
    for name, read in {"only_words": read_every_cell, "stop_words": read_words}.items():
        given = options.get(name)
        files = [Path(given)] if isinstance(given, str | os.PathLike) else given
        if isinstance(files, list) and all(isinstance(file, os.PathLike) for file in files):
            options[name] = [word for file in files for word in read(file, lang=lang)]
    model = named_model(model, options) if isinstance(model, str) else model
    if options:
        raise TypeError(f"train_space() cannot use these options: {', '.join(options)}")

    corpus, metadata = apart_from_sheet(corpus, metadata)
    with folder_or_temporary(out) as folder, workspace(folder, "space") as work:
        with encoded_for(work, corpus, workers, encoding) as corpus:
            check_language(corpus)
            passages = _passages(corpus, where, metadata, sample, seed)
            space = space_from_passages(corpus, passages, model, preprocess, seed, workers)
        space = replace(space, settings=space.settings | {"sample": sample, "where": where})
        if out is not None:
            space.publish(work)
    return space


def _passages(
    corpus: Corpus, where: Conditions, metadata: TableLike | None, sample: int | None, seed: int
) -> NDArray[np.int64]:
    among = None
    if where:
        is_chosen = satisfied(described_documents(corpus, metadata)[0], where).to_numpy()
        among = np.flatnonzero(is_chosen[corpus.passage_documents()])
    passages = sample_passages(corpus, sample, seed, among)
    if sample and (size := corpus.passage_totals(corpus.types["is_word"])[passages].sum()) < sample:
        raise LexageError(f"the corpus has only {counted(size, 'word')}; lower --sample")
    return passages


def space_from_passages(
    corpus: Corpus,
    passages: NDArray[np.int64],
    model: Model,
    preprocess: str,
    seed: int,
    workers: int,
) -> Space:
    view = corpus.view("lemma", "open") if preprocess == "lemmas" else corpus.view("word", "words")
    stage = Stage(corpus, passages, view, corpus.type_counts(passages))
    name = model.settings["name"]
    log.info("training %s on %s", name, counted(stage.words, "word"))
    with progress(name, 1) as advance, threadpool_limits(workers):
        space = model.fit(stage, seed, advance, workers)
    if not len(space.words):
        which = "chosen word" if model.settings.get("only_words") is not None else "word"
        raise LexageError(
            f"no {which} occurs {counted(model.min_count, 'time')} or more in the corpus; add text"
        )
    if space.dimensions < 2:
        raise LexageError(
            "LSA needs many paragraphs that differ; put each on a line of its own, or add text"
        )
    if space.dimensions < model.dimensions:
        log.warning(
            "the counts have only %d dimensions, so none is dropped; lower --dimensions",
            space.dimensions,
        )
    counts = stage.term_counts[view.terms.search_sorted(space.words).to_numpy()]
    settings = {
        "corpus": corpus.saved.settings,
        "model": model.settings,
        "preprocess": preprocess,
        "seed": seed,
    }
    origin = {"inputs": corpus.saved.provenance["inputs"], "words": stage.words}
    return replace(space, counts=counts, settings=settings, provenance=origin)


def add_spaces(spaces: Iterable[PathLike | Space], out: PathLike | None = None) -> Space:
    """The sum of BEAGLE spaces that were trained with one seed, on parts of a corpus or words."""
    if not (parts := list(spaces)):
        raise LexageError("give some spaces to add")
    total: Space = reduce(add, map(Space.load, parts))
    if out is not None:
        total.save(out)
    return total
