"""The paper's tables and figures, made again through the command line.

    python benchmarks/paper.py DATA OUT [STEP...]

DATA holds corpora/en and norms/en (see docs/results.md). Models, tables and plots go to OUT.
`train` reports its time and memory, so run that step on a quiet machine.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import polars as pl

PAPERS_WORDS = ["singularity", "clustering", "virus", "chocolate", "happy", "tech", "class"]
FOREST = ("--model", "forest")
OTHER_LISTS = ["AoA_Bird_lem", "AoA_Bristol_lem", "AoA_Cort_lem", "AoA_Schock"]


def lexage(*arguments: object) -> None:
    print("\n$ lexage", *arguments, flush=True)
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "lexage", "-q", *map(str, arguments)], check=True)
    print(f"({time.perf_counter() - started:.1f} s)", flush=True)


def train(corpus: Path, exposure: Path) -> None:
    started = time.perf_counter()
    lexage("train", corpus, "--out", exposure)
    total = time.perf_counter() - started
    seconds = json.loads((exposure / "lexage.json").read_text())["provenance"]["seconds"]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20  # Linux counts in KiB
    print(f"{seconds}; outside word2vec {1 - seconds['stages'] / total:.0%}; peak {peak:.2f} GiB")


def main(data: str, out: str, *steps: str) -> None:
    norms, folder = Path(data, "norms", "en"), Path(out)
    kuperman, exposure = norms / "kuperman2012.xlsx", folder / "en.exposure"
    given, keep = ("--exposure", exposure), ("--keep", folder / "variants")
    unsorted = ("--exposure", folder / "variants" / "order-random.exposure")
    analyses = {
        "order": (kuperman, *keep, "--model", "all"),
        "ablation": (kuperman,),
        "growth": (kuperman, *keep),
        "reliability": keep,
        "correlations": (),
        "importance": (kuperman,),
        "predictions": (kuperman, *FOREST, "--out", folder / "predictions.csv"),
        "disparity": unsorted,
        "trajectories": PAPERS_WORDS,
        "size": (kuperman, *keep),
    }
    for step in steps or ("train", "fit", "lists", *analyses):
        if step == "train":
            train(Path(data, "corpora", "en"), exposure)
        elif step == "fit":
            lexage("fit", kuperman, *given, *FOREST, "--out", folder / "en.lexicon")
            lexage("word", "dog", "ephemeral", "--lexicon", folder / "en.lexicon")
            lexage("evaluate", kuperman, *given, *FOREST, "--all-words")
        elif step == "lists":
            # The file copies each lemma's ages to its inflections, which would leak across folds.
            forms = pl.read_csv(norms / "aoa-51715-forms.csv", infer_schema=False)
            forms.filter(Word=pl.col("Lemma_highest_PoS")).write_csv(folder / "lemmas.csv")
            for column in OTHER_LISTS:
                lexage("evaluate", folder / "lemmas.csv", *given, *FOREST, "--value-column", column)
            lexage("evaluate", norms / "morrison1997.csv", *given, *FOREST)
        else:
            lexage("analyse", step, *given, *analyses[step], "--plot", folder / f"{step}.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
