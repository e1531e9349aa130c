"""`lexage cdi`: word ages, percentiles and total vocabulary from toddlers' checklists."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.errors import LexageError, require_one_of

_FILES = "Checklists, scores or shares by age: CSV, Excel or Parquet. Several are pooled."
Files = Annotated[list[Path], Argument(metavar="FILE...", help=_FILES)]
OptionalFiles = Annotated[
    list[Path] | None, Argument(metavar="[FILE...]", help=f"{_FILES} Otherwise the bundled norms.")
]
BySex = Annotated[bool, Option("--by-sex", help="Compare girls with girls, and boys with boys.")]
MaxScore = Annotated[
    int | None, Option(help="The form's number of words, for your own bare scores.")
]
Diary = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE|SCORE:COUNT",
        help="Checklist scores with diary counts, in columns score and diary. May be repeated.",
    ),
]


def _column(meaning: str) -> Any:
    return Option(metavar="COLUMN", help=f"The column of {meaning}, if that is not obvious.")


@dataclass
class Choices(shared.Group):
    measure: Annotated[str, Option(help="production or comprehension.")] = "production"
    lang: Annotated[str | None, Option(help="en, it or es. Otherwise the file's, or en.")] = None
    form: Annotated[str | None, Option(help="WS or WG, if that is not obvious.")] = None
    where: Annotated[
        list[str] | None, Option(metavar="CONDITION", help="Only those with is_norming=true, say.")
    ] = None
    instrument: Annotated[
        Path | None, Option(metavar="FILE", help="The form's items, with names and categories.")
    ] = None
    fields: Annotated[
        Path | None, Option(metavar="FILE", help="A lab's map of columns. Else X_fields by X_data.")
    ] = None
    values: Annotated[
        Path | None, Option(metavar="FILE", help="A lab's map of codes. Else X_values by X_data.")
    ] = None
    codes: Annotated[
        list[str] | None,
        Option(
            "--code",
            metavar="CODE=MEANING",
            help="produces, understands, yes, no, unasked, female or male. May be repeated.",
        ),
    ] = None
    blank: Annotated[
        str | None, Option(help="What an empty cell means: no or unasked. No, if no code means no.")
    ] = None
    words: Annotated[
        str | None, Option(metavar="FIRST:LAST", help="The span of columns that are words.")
    ] = None
    child_column: Annotated[str | None, _column("children's ids")] = None
    age_column: Annotated[str | None, _column("ages in months")] = None
    score_column: Annotated[str | None, _column("scores")] = None
    date_order: Annotated[str | None, Option(help="dmy or mdy, if 3/4/24 is in doubt.")] = None
    sheet: shared.SheetName = None
    encoding: shared.Encoding = None
    decimal: shared.Decimal = None


def aoa(
    files: Files,
    choices: Choices,
    report: shared.Report,
    threshold: Annotated[float, Option(help="The share of children who know the word.")] = 0.5,
    resamples: Annotated[int, Option(help="Resamples of children, where they have ids.")] = 400,
    seed: shared.Seed = 0,
    workers: shared.Workers = None,
) -> None:
    """The age in months at which each word is learned. `lexage fit` takes the result."""
    options: dict[str, Any] = {"threshold": threshold, "resamples": resamples, "seed": seed}
    table = lexage.cdi.aoa(files, workers=workers, **options, **choices.options)
    report.show_and_draw(table, "cdi.word_ages")


def score(
    files: Files,
    choices: Choices,
    output: shared.Output,
    by_sex: BySex = False,
    norms: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A sample to use in place of bundled norms.")
    ] = None,
    max_score: MaxScore = None,
) -> None:
    """Each child's total, counts by category and percentile. Research figures, not clinical."""
    table = lexage.cdi.score(
        files, by_sex=by_sex, norms=norms, max_score=max_score, **choices.options
    )
    output.show(table)


def percentile(
    choices: Choices,
    report: shared.Report,
    files: OptionalFiles = None,
    age: Annotated[float | None, Option(help="One child's age in months.")] = None,
    score: Annotated[int | None, Option(help="That child's number of words.")] = None,
    sex: Annotated[str | None, Option(help="F or M, to compare that child with their sex.")] = None,
    by_sex: BySex = False,
    check: Annotated[bool, Option("--check", help="Cross-validate the curves of FILE.")] = False,
    max_score: MaxScore = None,
    seed: shared.Seed = 0,
) -> None:
    """Percentile curves by age, or one child's percentile. Research figures, not clinical."""
    options: dict[str, Any] = {"by_sex": by_sex or sex is not None, "max_score": max_score}
    options |= choices.options
    if score is not None and age is None:
        raise LexageError("--score needs the child's --age, in months")
    if check:
        if not files or age is not None or report.plot:
            raise LexageError("--check needs a file of checklists, and takes no --age or --plot")
        report.show(lexage.cdi.check_percentiles(files, seed=seed, **options))
        return
    growth = lexage.cdi.growth(files, age=age, **options)
    child = None if age is None or score is None else growth.place(age, score, sex)
    report.show_and_draw(
        growth.at(age, sex) if child is None else child, "cdi.growth", growth, child
    )


def ranks(
    files: Files,
    choices: Choices,
    report: shared.Report,
    show: Annotated[
        str, Option(help="fits by age, the curves, or the glm on rank and age.")
    ] = "fits",
) -> None:
    """Words in order of how many children know them, by age, with logistic and cubic fits."""
    require_one_of("table to show", show, ["fits", "curves", "glm"])
    result = lexage.cdi.ranks(files, **choices.options)
    report.show_and_draw(getattr(result, show), "vocabulary.ranks", result)


def size(
    choices: Choices,
    report: shared.Report,
    files: OptionalFiles = None,
    age: Annotated[list[float] | None, Option(help="An age group. May be repeated.")] = None,
    score: Annotated[list[float] | None, Option(help="A child's score. May be repeated.")] = None,
    a: Annotated[float | None, Option("--a", "-a", help="A rank curve's midpoint.")] = None,
    b: Annotated[float | None, Option("--b", "-b", help="Its width.")] = None,
    alpha: Annotated[float | None, Option(help="The second correction's multiplier.")] = None,
    diary: Diary = None,
) -> None:
    """Total vocabulary by Mayor & Plunkett's two corrections, for an age group or a score."""
    options: dict[str, Any] = {"age": age, "score": score, "a": a, "b": b, "alpha": alpha}
    table = lexage.cdi.size(files, diary=diary, **options, **choices.options)
    report.show_and_draw(table, "vocabulary.corrections")


@dataclass
class McMurray(shared.Group):
    total: Annotated[int, Option(help="Words that there are to learn.")] = 4000
    exponent: Annotated[
        float, Option(help="A word is on the list with probability 1 / rank^exponent.")
    ] = 0.25
    ability_mean: Annotated[float, Option(help="Children's mean gain in a month.")] = 4.0
    ability_sd: Annotated[float, Option(help="Its SD between children.")] = 1.0
    difficulty_mean: Annotated[float, Option(help="Words' mean difficulty.")] = 100.0
    difficulty_sd: Annotated[float, Option(help="Its SD between words.")] = 20.0
    noise: Annotated[float, Option(help="The SD of each child's luck with each word.")] = 0.0


def simulate(
    model: McMurray,
    choices: Choices,
    report: shared.Report,
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE...]", help="Real checklists to compare with.")
    ] = None,
    ages: Annotated[
        tuple[int, int] | None, Option(metavar="FIRST LAST", help="In months: 16 30.")
    ] = None,
    show: Annotated[
        str | None,
        Option(help="ages, curves or inclusion; or checklists, which are drawn at random."),
    ] = None,
    children: Annotated[int, Option(help="How many checklists to draw.")] = 500,
    seed: shared.Seed = 0,
) -> None:
    """McMurray's model: rank curves, and how far a checklist falls short at each age."""
    require_one_of("table to show", show or "ages", ["ages", "curves", "inclusion", "checklists"])
    months = None if ages is None else range(ages[0], ages[1] + 1)
    result = lexage.cdi.simulate(files, ages=months, **model.options, **choices.options)
    if show == "checklists":
        table = result.model.checklists(children, result.ages["age"].to_numpy(), seed)
    else:
        table = getattr(result, show or "ages")
    figures = {"ages": "multiplier", "inclusion": "inclusion"}
    figure = figures.get(show or ("curves" if files else "ages"), "overlay")
    report.show_and_draw(table, f"vocabulary.{figure}", result)


def fit(
    files: Files,
    choices: Choices,
    report: shared.Report,
    prior_total: Annotated[
        float, Option(help="Your guess at the words there are to learn.")
    ] = 4000,
    prior_factor: Annotated[float, Option(help="You are 90% sure to within this factor.")] = 2.0,
    total: Annotated[int | None, Option(help="The words there are to learn, if known.")] = None,
    exponent: Annotated[float | None, Option(help="The exponent of inclusion, if known.")] = None,
    diary: Diary = None,
    children: Annotated[
        Path | None, Option(metavar="FILE", help="Give totals for these checklists or scores.")
    ] = None,
    show: Annotated[
        str | None, Option(help="Totals for ages or children; parameters; or rank curves.")
    ] = None,
    seed: shared.Seed = 0,
) -> None:
    """Fit McMurray's model to checklists, for total vocabulary with a 90% interval."""
    show = show or ("children" if children else "ages")
    require_one_of(
        "table to show", show, ["children", *([] if children else ["ages", "parameters", "curves"])]
    )
    belief: dict[str, Any] = {"prior_total": prior_total, "prior_factor": prior_factor}
    belief |= {"total": total, "exponent": exponent, "diary": diary}
    result = lexage.cdi.fit(files, seed=seed, **belief, **choices.options)
    table = result.predict(children) if children else getattr(result, show)
    is_of_curves = show in ("curves", "parameters")
    report.show_and_draw(table, f"vocabulary.{'overlay' if is_of_curves else 'totals'}", result)


COMMANDS = (score, percentile, aoa, size, fit, simulate, ranks)
