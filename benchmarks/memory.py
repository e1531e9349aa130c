"""Children's and adults' spaces on the four tasks, and the baselines of Table 6.

    python benchmarks/memory.py DATA OUT [STEP...]

Spaces, tables and plots go to OUT. `baselines` needs the Exposure that paper.py trains there.
"""

import json
import sys
from itertools import product
from pathlib import Path

import polars as pl
from paper import lexage

from lexage import indices, read_ratings
from lexage.files.output import write_table

CORPORA = {
    "children": ("childes", "storybooks", "fairy-tales", "children-books", "vikidia"),
    "adults": ("adult-books", "wikipedia", "textbooks", "oanc", "gum"),
}
MODELS = {
    "lsa": ("lsa",),
    "beagle": ("beagle",),
    "permutation": ("beagle", "--binding", "permutation"),
    "word2vec": ("word2vec",),
}
TASKS = {
    "vocabulary-stuvoc.csv": "vocabulary",
    "associations-usf.csv": "association",
    "story-recall.json": "recall",
    "categories-battig1969.csv": "category",
    "categories-banks-connell.csv": "category",
}
SIZES = "25,50,100,200,300,400,600"


def files(data: Path, corpus: str) -> list[Path]:
    return [data / "corpora" / "en" / f"{name}.parquet" for name in CORPORA[corpus]]


def spaces(data: Path, out: Path) -> None:
    for name, model in MODELS.items():
        children = out / f"children-{name}"
        lexage("space", *model, *files(data, "children"), "--out", children)
        size = json.loads((children / "lexage.json").read_text())["provenance"]["words"]
        adults = ("--sample", size, "--out", out / f"adults-{name}")
        lexage("space", *model, *files(data, "adults"), *adults)


def tasks(data: Path, out: Path) -> None:
    given = [f"--space={out}/{corpus}-{model}" for model, corpus in product(MODELS, CORPORA)]
    for file, task in TASKS.items():
        command, name = ("memory", task, data / "norms" / "tasks" / file), Path(file).stem
        lexage(*command, *given, "--plot", out / f"{name}.png")
        lexage(*command, *given, "--show", "pairs", "--out", out / f"{name}-pairs.csv")
        for pair in zip(given[::2], given[1::2], strict=True) if task == "category" else ():
            lexage(*command, *pair)  # for each one's unique variance against the other alone


def sweep(data: Path, out: Path) -> None:
    wide = out / "children-lsa-600"
    lexage("space", "lsa", *files(data, "children"), "--dimensions", 600, "--out", wide)
    for file, task in list(TASKS.items())[:2]:
        sizes = ("--dimensions", SIZES, "--plot", out / f"sweep-{task}.png")
        lexage("memory", task, data / "norms" / "tasks" / file, "--space", wide, *sizes)


def french(data: Path, out: Path) -> None:
    paper = ("--lang", "fr", "--preprocess", "paper", "--paragraph-tokens", 50)
    lexage("space", "lsa", data / "corpora" / "fr", *paper, "--out", out / "enfants")
    lexage("space", "neighbours", out / "enfants", "manger", "chien", "eau", "dormir", "-n", 5)


def baselines(data: Path, out: Path) -> None:
    kuperman, keep = data / "norms" / "en" / "kuperman2012.xlsx", out / "variants"
    again = ("--exposure", out / "en.exposure", "--keep", keep)
    lexage("analyse", "baselines", kuperman, *again, "--plot", out / "baselines.png")
    ours = indices(next(keep.glob("lda*.exposure")))
    published = pl.read_csv(data / "norms" / "published-estimates" / "aoe1.csv")
    published.columns = ours.columns
    both = ours.join(published, "word").join(read_ratings(kuperman).table, "word")

    def spearman(a: str, b: str) -> float:
        return both.select(pl.corr(a, b, method="spearman")).item()

    write_table(
        pl.DataFrame(
            {
                "index": name,
                "n": both.height,
                "ours_with_theirs": spearman(name, f"{name}_right"),
                "ours_with_ratings": spearman(name, "rating"),
                "theirs_with_ratings": spearman(f"{name}_right", "rating"),
            }
            for name in ours.columns[1:]
        )
    )


def main(data: str, out: str, *steps: str) -> None:
    jobs = {job.__name__: job for job in (spaces, tasks, sweep, french, baselines)}
    for step in steps or jobs:
        jobs[step](Path(data), Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
