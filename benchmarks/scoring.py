"""Scoring's speed and memory, beside textstat's Flesch and a spaCy-and-look-up route.

    NLTK_DATA=FOLDER python benchmarks/scoring.py DATA

It needs NLTK's cmudict for textstat, and spaCy's en_core_web_sm. Every run is a new process. In
Python the clock starts after one other text, so loading is left out but the words are new.
"""

import html
import json
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

RUNS = 3
SPACY_WORDS = 40_000  # its rate is measured on these


def scorer(name: str) -> Callable[[list[str]], object]:
    if name == "textstat":
        from textstat import flesch_reading_ease

        return lambda texts: [flesch_reading_ease(text) for text in texts]
    import lexage

    if name == "hard":
        return lambda texts: lexage.hard_words(texts, 8)
    if name == "score":
        return lexage.score
    import numpy as np
    import spacy

    pipeline = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    ages = dict(lexage.Lexicon.load().entries.select("word", "value").rows())
    return lambda texts: [
        np.percentile(
            [ages.get(t.lemma_, 14) for t in doc if t.is_alpha and t.pos_ != "PROPN"] or [0], 95
        )
        for doc in pipeline.pipe(texts)
    ]


def child(name: str, path: Path) -> None:
    """Prints the words scored a second."""
    content = path.read_text("utf-8")
    texts = (
        [content]
        if path.suffix == ".txt"
        else [json.loads(line)["text"] for line in content.split("\n")[:-1]]
    )
    if name == "spacy":
        texts = [" ".join(content.split()[:SPACY_WORDS])] if len(texts) == 1 else texts[:1600]
    score = scorer(name)
    score([" ".join(f"The dog-{''.join(p)} sat." for p in permutations("abcdef"))])  # loads tables
    started = time.perf_counter()
    score(texts)
    seconds = time.perf_counter() - started
    print(sum(len(text.split()) for text in texts) / seconds)


def run(*arguments: object) -> tuple[float, str]:
    """Seconds and output."""
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, *map(str, arguments)], text=True)
    return time.perf_counter() - started, output


def others(data: Path, folder: Path) -> None:
    """Formats, the report, graders and the page."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from samples import docx_bytes, epub_bytes, pdf_bytes

    from lexage.web.server import create_app

    novel, page = ((folder / f"{name}.txt").read_text("utf-8") for name in ("novel", "page"))
    lines = textwrap.wrap(novel.encode("cp1252", "ignore").decode("cp1252"), 90)
    documents = {
        "md": novel.encode(),
        "docx": docx_bytes(novel.splitlines()),
        "epub": epub_bytes([html.escape(novel)]),
        "pdf": pdf_bytes([lines[at : at + 40] for at in range(0, len(lines), 40)]),
    }
    commands = {}
    for suffix, content in documents.items():
        (path := folder / f"novel.{suffix}").write_bytes(content)
        commands[f"score {path.name}"] = ["score", path]
    commands["score novel.txt --html"] = [
        "score",
        folder / "novel.txt",
        "--html",
        folder / "r.html",
    ]
    commands["grade evaluate, 567 articles"] = [
        "grade",
        "evaluate",
        data / "graded" / "onestopenglish.parquet",
    ]
    print()
    for name, arguments in commands.items():
        seconds = min(run("-m", "lexage", "-q", *arguments)[0] for _ in range(2))
        print(f"lexage {name}: {seconds:.2f} s")
    client = create_app().test_client()
    for name, text in (("first", "A dog-resistant cat."), ("page", page), ("novel", novel)):
        started = time.perf_counter()
        client.post("/text", data={"text": text})
        print(f"the page's server, {name}: {time.perf_counter() - started:.2f} s")


def main(data: Path, folder: Path) -> None:
    import polars as pl

    books = pl.read_parquet(data / "corpora" / "en" / "adult-books.parquet")["text"]
    books = books.gather(books.str.len_chars().arg_sort())
    sentences = books.tail(40).str.extract_all(r"[A-Z][^.!?]{60,}[.!?]").explode().shuffle(0)
    inputs = {
        "page.txt": books[100:101].str.head(3000),
        "novel.txt": books[100:101],
        "longest-book.txt": books[-1:],
        "100000-sentences.jsonl": sentences.head(100_000),
        "100000-sentences.parquet": sentences.head(100_000),
        "500000-sentences.jsonl": pl.concat([sentences.head(100_000)] * 5),
    }
    for name, texts in inputs.items():
        path, words = folder / name, texts.str.count_matches(r"\S+").sum()
        if path.suffix == ".txt":
            path.write_text(texts[0], "utf-8")
        else:
            table = texts.to_frame("text")
            (table.write_ndjson if path.suffix == ".jsonl" else table.write_parquet)(path)
        print(f"\n{name}: {words:,} words")
        if path.suffix != ".parquet" and len(texts) <= 100_000:
            for route in ("score", "hard", "textstat", "spacy"):
                runs = [
                    run(__file__, "child", route, path)
                    for _ in range(1 if route == "spacy" else RUNS)
                ]
                rate, whole = (
                    max(float(output) for _, output in runs),
                    min(seconds for seconds, _ in runs),
                )
                script = f"; as a script {whole:.2f} s" if route == "textstat" else ""
                print(
                    f"  {route} in Python: {rate:,.0f} words a second, {words / rate:.3f} s{script}"
                )
        for command in (["score"], ["hard", "--age", "8"]):
            arguments = ("-c", PEAK, *command, path, "--out", folder / "out.csv")
            seconds, peak = min(run(*arguments) for _ in range(RUNS if words < 3e6 else 1))
            print(f"  lexage {command[0]}: {seconds:.2f} s, {int(peak) >> 10} MiB")


# The command line, which then prints its own peak memory.
PEAK = """
import atexit, re
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
from lexage.cli.main import run
run()
"""

if __name__ == "__main__":
    if sys.argv[1] == "child":
        child(sys.argv[2], Path(sys.argv[3]))
    else:
        with TemporaryDirectory() as temporary:
            main(Path(sys.argv[1]), Path(temporary))
            others(Path(sys.argv[1]), Path(temporary))
