"""Tables that ship with lexage. NOTICE.md gives their sources; recipes/ rebuilds them."""

from functools import cache
from pathlib import Path

import polars as pl

FOLDER = Path(__file__).parent


@cache
def bundled(name: str) -> pl.DataFrame:
    return pl.read_parquet(FOLDER / f"{name}.parquet", glob=False)
