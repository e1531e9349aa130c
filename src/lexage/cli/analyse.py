"""`lexage analyse`: the papers' analyses, each as a table and, if asked, a plot."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.cli.options import Report


@dataclass
class Retraining(shared.Group):
    exposure: Annotated[Path, Option(metavar="DIR", help="Made by `lexage train`.")]
    corpus: Annotated[
        list[Path] | None, Option(help="The Exposure's corpus, if it has moved. May be repeated.")
    ] = None
    keep: Annotated[
        Path | None, Option(metavar="DIR", help="Save the new Exposures here, and reuse them.")
    ] = None


@dataclass
class Comparing(shared.Testing):
    model: Annotated[str, Option(help="One model, several joined by commas, or all.")] = "forest"
    features: shared.Features = None


@shared.on_cluster
def reliability(again: Retraining, report: Report, workers: shared.Workers = None) -> None:
    """Each feature's agreement between two halves of the corpus (Table 3). Retrains."""
    report.show_and_draw(lexage.reliability(workers=workers, **again.options), "reliability")


def correlations(
    report: Report,
    exposure: shared.ExposureFolder = None,
    vif: Annotated[
        bool, Option("--vif", help="Only the features that VIF selection keeps.")
    ] = False,
) -> None:
    """Correlations between features (Figures 6 and 7)."""
    report.show_and_draw(lexage.correlations(exposure, vif=vif), "correlations")


def importance(
    ratings: shared.RatingsFile,
    reading: shared.Reading,
    report: Report,
    exposure: shared.ExposureFolder = None,
    features: Annotated[str, Option(help="paper, or some of its groups joined by +.")] = "paper",
) -> None:
    """How much the forest relies on each feature (Figure 9)."""
    table = lexage.importance(ratings, exposure=exposure, features=features, **reading.options)
    report.show_and_draw(table, "importance")


@shared.on_cluster
def ablation(
    ratings: shared.RatingsFile,
    testing: shared.Testing,
    report: Report,
    exposure: shared.ExposureFolder = None,
    model: shared.Model = "forest",
) -> None:
    """Accuracy from each group of features (Table 9)."""
    table = lexage.ablation(ratings, exposure=exposure, model=model, **testing.options)
    report.show_and_draw(table, "accuracy")


def _compare(
    ratings: Path, setting: str, values: list[Any], report: Report, *groups: shared.Group
) -> None:
    options = {name: value for group in groups for name, value in group.options.items()}
    report.show_and_draw(lexage.compare(ratings, setting, values, **options), "accuracy")


@shared.on_cluster
def order(
    ratings: shared.RatingsFile,
    again: Retraining,
    comparing: Comparing,
    report: Report,
    order: Annotated[list[str], Option(help="An order to try. May be repeated.")] = [  # noqa: B006
        "flesch",
        "random",
    ],
) -> None:
    """Sorted against unsorted texts (Table 4). Retrains."""
    _compare(ratings, "order", order, report, again, comparing)


@shared.on_cluster
def growth(
    ratings: shared.RatingsFile, again: Retraining, comparing: Comparing, report: Report
) -> None:
    """Linear against exponential growth (Table 10). Retrains."""
    _compare(ratings, "growth", ["linear", "exponential"], report, again, comparing)


@shared.on_cluster
def size(
    ratings: shared.RatingsFile,
    again: Retraining,
    comparing: Comparing,
    report: Report,
    dimensions: Annotated[
        list[int] | None,
        Option(help="A size to try. May be repeated. The paper's six, if not given."),
    ] = None,
) -> None:
    """Accuracy by vector size (Table 11). Retrains."""
    sizes = dimensions or [100, 200, 300, 400, 500, 1000]
    _compare(ratings, "dimensions", sizes, report, again, comparing)


@shared.on_cluster
def baselines(
    ratings: shared.RatingsFile,
    again: Retraining,
    testing: shared.Testing,
    report: Report,
    sample: Annotated[
        int, Option(metavar="WORDS", help="How much of the corpus LDA reads.")
    ] = 10_000_000,
) -> None:
    """Beside Word Maturity and Age of Exposure 1.0 (Tables 5 and 6). Retrains."""
    table = lexage.baselines(ratings, sample=sample, **again.options, **testing.options)
    report.show_and_draw(table, "accuracy")


def indices(output: shared.Output, exposure: shared.ExposureFolder = None) -> None:
    """Each word's five indices of Age of Exposure 1.0, from any model's stages."""
    output.show(lexage.indices(exposure))


@shared.on_cluster
def predictions(
    ratings: shared.RatingsFile,
    testing: shared.Testing,
    report: Report,
    exposure: shared.ExposureFolder = None,
    model: shared.Model = "gp",
    features: shared.Features = None,
    prior: shared.Prior = None,
) -> None:
    """Each word's held-out prediction against its rating (Figure 8)."""
    table = lexage.predictions(
        ratings, exposure=exposure, model=model, features=features, prior=prior, **testing.options
    )
    report.show_and_draw(table, "predictions")


@shared.on_cluster
def learning(
    ratings: shared.RatingsFile,
    testing: shared.Testing,
    report: Report,
    exposure: shared.ExposureFolder = None,
    size: Annotated[
        list[int] | None,
        Option(help="A number of ratings to try. May be repeated. Otherwise seven, up to 2,000."),
    ] = None,
) -> None:
    """Accuracy by the number of ratings, to see how many to collect."""
    options: dict[str, Any] = testing.options | ({"sizes": size} if size else {})
    table = lexage.learning_curve(ratings, exposure=exposure, **options)
    report.show_and_draw(table, "learning_curve")


def russo(
    ratings: shared.RatingsFile,
    covariates: shared.Covariates,
    testing: shared.Testing,
    output: shared.Output,
    english_ages: Annotated[
        Path | None,
        Option(metavar="FILE[:COLUMN]", help="Compare unrated lemmas with these, by word class."),
    ] = None,
    exposure: shared.ExposureFolder = None,
) -> None:
    """Each combination of length and covariates (Russo's Tables 4 and 5)."""
    options = covariates.options | testing.options
    output.show(
        lexage.russo_table(ratings, english_ages=english_ages, exposure=exposure, **options)
    )


def disparity(
    exposure: Annotated[list[Path], Option(metavar="DIR", help="May be repeated, to compare.")],
    report: Report,
) -> None:
    """Each stage's distance from the mature space (Figure 5)."""
    report.show_and_draw(lexage.disparity({str(path): path for path in exposure}), "disparity")


def trajectories(
    words: Annotated[list[str], Argument(metavar="WORD...")],
    report: Report,
    exposure: shared.ExposureFolder = None,
) -> None:
    """How chosen words approach their mature vectors (Figure 15)."""
    report.show_and_draw(lexage.trajectories(words, exposure=exposure), "trajectories")


COMMANDS = (
    *(reliability, correlations, importance, ablation),
    *(order, growth, size, baselines, indices),
    *(predictions, disparity, trajectories),
    *(learning, russo),
)
