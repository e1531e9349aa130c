"""Data that ships with lexage. NOTICE.md gives its sources; recipes/ rebuilds it."""

from functools import cache
from pathlib import Path

import polars as pl

from lexage.errors import LexageError

FOLDER = Path(__file__).parent


@cache
def bundled(name: str) -> pl.DataFrame:
    return pl.read_parquet(FOLDER / f"{name}.parquet", glob=False)


def bundled_languages(kind: str) -> list[str]:
    return sorted(path.stem for path in FOLDER.glob(f"*.{kind}"))


def bundled_model(kind: str, lang: str) -> Path:
    """The folder of the bundled `lexicon` or `exposure`."""
    if lang not in (languages := bundled_languages(kind)):
        raise LexageError(
            f"no {kind} is bundled for language {lang!r}, only for {', '.join(languages)}; "
            f"give your own with --{kind}"
        )
    return FOLDER / f"{lang}.{kind}"
