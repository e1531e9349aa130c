"""Data that ships with lexage. NOTICE.md gives its sources; recipes/ rebuilds it."""

from functools import cache
from pathlib import Path

import polars as pl

from lexage.errors import LexageError

FOLDER = Path(__file__).parent


@cache
def bundled(name: str) -> pl.DataFrame:
    return pl.read_parquet(FOLDER / f"{name}.parquet", glob=False)


@cache
def has_bundled(name: str) -> bool:
    return (FOLDER / f"{name}.parquet").is_file()


def bundled_languages(kind: str) -> list[str]:
    return sorted(path.stem for path in FOLDER.glob(f"*.{kind}"))


def bundled_model(kind: str, lang: str) -> Path:
    """The folder of the bundled `lexicon` or `exposure`."""
    if lang not in (languages := bundled_languages(kind)):
        raise LexageError(
            f"no {kind} is bundled for language {lang!r}, only for {', '.join(languages)}; "
            + (
                f"make one with lexage fit --lang {lang} --out DIR, and give it with --lexicon"
                if kind == "lexicon" and has_bundled(f"translations/{lang}")
                else f"check --lang, or give your own with --{kind}"
            )
        )
    return FOLDER / f"{lang}.{kind}"
