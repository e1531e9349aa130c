"""Time and peak memory as a corpus grows. Linux only.

    python benchmarks/scale.py DATA WORK [SIZE...]

The sizes are 4M and 43M words of DATA/corpora/en, and 40M and 400M that are drawn from wordfreq's
list into WORK. `own` memory leaves out the mapped corpus, which the system takes back at need.
"""

import re
import subprocess
import sys
import time
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

import numpy as np
import polars as pl

from lexage import Corpus
from lexage.files.output import write_table
from lexage.language.frequencies import listed_forms

WORDS_IN_A_FILE, SENTENCE, DOCUMENT = 4_000_000, 20, 500
ENCODE = "import lexage, sys; lexage.encode(sys.argv[1], sys.argv[2])"


def generated(folder: Path, words: int) -> Path:
    forms = listed_forms("en").filter(pl.col("word").str.contains("^[a-z]+$"))
    edges = forms["form_share"].cum_sum().to_numpy() / forms["form_share"].sum()
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(words // WORDS_IN_A_FILE):
        if (file := folder / f"{number:03}.parquet").exists():
            continue
        drawn = np.searchsorted(edges[:-1], np.random.default_rng(number).random(WORDS_IN_A_FILE))
        sentences = forms["word"].gather(drawn).reshape((-1, SENTENCE)).arr.join(" ") + "."
        texts = sentences.reshape((-1, DOCUMENT)).arr.join("\n")
        texts.to_frame("text").with_columns(author=pl.lit(str(number))).write_parquet(file)
    return folder


def tenth(corpus: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for file in corpus.glob("*.parquet"):
        pl.read_parquet(file).gather_every(10).write_parquet(folder / file.name)
    return folder


def watched(*arguments: object) -> dict[str, float]:
    started, peaks = time.perf_counter(), {"RssAnon": 0, "VmHWM": 0}
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL)
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text()
        for name, kib in re.findall(r"(RssAnon|VmHWM):\s*(\d+)", status):
            peaks[name] = max(peaks[name], int(kib))
        time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"{arguments} failed")
    own, whole = (peak / 2**20 for peak in peaks.values())
    return {"seconds": time.perf_counter() - started, "own_gib": own, "peak_gib": whole}


def main(data: str, work: str, *sizes: str) -> None:
    real, folder = Path(data, "corpora", "en"), Path(work)
    corpora = {
        "4M": lambda: tenth(real, folder / "4M"),
        "43M": lambda: real,
        "40M": lambda: generated(folder / "40M", 40_000_000),
        "400M": lambda: generated(folder / "400M", 400_000_000),
    }
    for size in sizes or corpora:
        corpus, out = corpora[size](), Path(mkdtemp(dir=folder))
        commands = {
            "count": ["experience", "count", corpus],
            "word2vec, one epoch": ["space", "word2vec", corpus, "--epochs", 1],
        }
        if size in ("4M", "43M"):
            commands |= {"lsa": ["space", "lsa", corpus], "train": ["train", corpus]}
        else:
            commands["count by author"] = [*commands["count"], "--by", "author"]
        rows = [{"task": "encode"} | watched("-c", ENCODE, corpus, out / "corpus")]
        for number, (task, command) in enumerate(commands.items()):
            rows.append(
                {"task": task} | watched("-m", "lexage", *command, "--out", out / str(number))
            )
        words = Corpus.load(out / "corpus").saved.provenance["words"]
        write_table(pl.DataFrame(rows).with_columns(words=words))
        sys.stdout.flush()
        rmtree(out)


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    main(*sys.argv[1:])
