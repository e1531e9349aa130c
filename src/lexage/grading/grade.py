"""Fitting, applying and evaluating graders."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from lexage.files.saved import PathLike, check_destination
from lexage.grading.features import OWN, RUSSO, split_sets
from lexage.grading.grader import Grader, regression
from lexage.grading.labelled import read_labelled
from lexage.grading.validation import assign_folds, cross_validate, rounded


def fit_grader(
    texts: Any, out: PathLike | None = None, *, features: str = OWN, **options: Any
) -> Grader:
    """Learn to predict the texts' levels. The options are those of `read_labelled`."""
    split_sets(features)
    if out is not None:
        check_destination(out, "grader")
    labelled = read_labelled(texts, **options)
    weights, intercept = regression(labelled.features(features), labelled.numbers, features)
    grader = Grader(weights, intercept, labelled.levels, features, labelled.lang, labelled.lexicon)
    if out is not None:
        grader.save(out)
    return grader


def grade(texts: Any, grader: PathLike | Grader, **options: Any) -> pl.DataFrame:
    """A row per text: `id`, `level`, `estimate` and `status`."""
    return Grader.load(grader).apply(texts, **options)


def evaluate_grader(
    texts: Any,
    *,
    features: str | Iterable[str] = OWN,
    folds: int = 10,
    seed: int = 0,
    **options: Any,
) -> pl.DataFrame:
    """A row of cross-validated figures for each choice of `features`.

    `russo` stands for the six choices in her table, and `all` for those and ours.
    """
    named = {"russo": RUSSO, "all": (*RUSSO, OWN)}
    asked = [features] if isinstance(features, str) else features
    choices = list(dict.fromkeys(choice for name in asked for choice in named.get(name, [name])))
    for choice in choices:
        split_sets(choice)
    labelled = read_labelled(texts, **options)
    fold = assign_folds(labelled.groups, folds, seed)
    rows = (
        {"features": choice}
        | cross_validate(labelled, labelled.features(choice), choice, fold, seed)
        for choice in choices
    )
    return rounded(pl.DataFrame(rows))
