"""Rebuild english_names.parquet in src/lexage/data: the forms that are often names.

    python recipes/english_names.py DATA /usr/share/dict

`capitalised` is the share of a form's uses inside sentences that have a capital. Scoring consults
it only where a text's own capitals say nothing: at a sentence's start, and in ALL CAPS.
"""

import sys
from pathlib import Path

import polars as pl

from lexage.data import FOLDER
from lexage.language.dictionary import is_real_word
from lexage.language.languages import language

ENOUGH_USES = 3
# A document votes at most this often, so that one novel's Mr. Toad does not make toad a name.
VOTES = 3
SOMETIMES, MOSTLY = 0.15, 0.7
# Model-labelled: words that are also the names of today's children and of their storybooks'
# characters. Old books have too few of them. Each counts as a name where it starts a sentence.
GIVEN_NAMES = """
amber aspen basil belle biff blossom bonnie brook buddy chase chip chuck clay cliff coco colt coral
crystal daisy dale dawn dean destiny dolly dot drew duke ebony ember faith fern flora floppy gene
ginger glen grace grant harmony harper hazel heath heather holly hope hunter iris ivy jade jasper
jasmine jewel joy kip kipper kit lance lily mason maverick melody misty nan olive opal pat patty
pearl peg penny pip piper poppy ray reed rob robin rocky rod rose rosemary rosy rowan ruby rusty
sage sandy sawyer scarlet scout serenity sienna sierra spike sue tad tanner teddy violet wade ward
warren willow woody wren
""".split()
AS_GIVEN, AS_LISTED = 0.3, 0.1


def main(data: Path, scowl: Path) -> None:
    texts = pl.concat(
        pl.read_parquet(path, columns=["text"]) for path in (data / "corpora").glob("en*/*.parquet")
    ).with_row_index()
    with_capital = r"\b[a-z]+,? [A-Z][a-z]+"
    counts = [
        texts.lazy()
        .select("index", form=pl.col("text").str.extract_all(pattern))
        .explode("form")
        .with_columns(pl.col("form").str.extract(r"(\w+)$").str.to_lowercase())
        .group_by("index", "form")
        .len()
        .group_by("form")
        .agg(pl.col("len").clip(upper_bound=VOTES).sum().alias(name))
        .collect()
        for name, pattern in (("upper", with_capital), ("lower", r" [a-z]+"))
    ]
    huge, everyday = (
        set((scowl / name).read_text("utf-8").split())
        for name in ("american-english-huge", "american-english")
    )
    listed = [word.lower() for word in huge if word.istitle() and word.isalpha()]
    table = (
        pl.DataFrame({"form": listed, "is_listed": True})
        .join(counts[0], on="form", how="full", coalesce=True)
        .join(counts[1], on="form", how="left")
        .drop_nulls("form")
        .with_columns(pl.col("upper", "lower").fill_null(0), pl.col("is_listed").fill_null(False))
        .with_columns(share=(pl.col("upper") / (pl.col("upper") + pl.col("lower"))).fill_nan(1))
    )
    is_word = is_real_word(table["form"], "en")
    is_attested = pl.col("upper") >= ENOUGH_USES
    is_familiar = pl.col("form").str.to_titlecase().is_in(list(everyday))
    table = table.filter(
        ~pl.col("form").is_in(language("en").function_words),
        (is_attested & is_familiar & (pl.col("share") >= SOMETIMES))
        | ((pl.col("share") >= MOSTLY) & (is_attested | (pl.col("is_listed") & ~is_word))),
    )
    table = table.select("form", capitalised=pl.col("share").round(1).cast(pl.Float32))
    others = ((GIVEN_NAMES, AS_GIVEN), (listed, AS_LISTED))
    floors = (pl.DataFrame({"form": forms, "capitalised": share}) for forms, share in others)
    table = pl.concat([table, *floors], how="vertical_relaxed").group_by("form").max()
    table = table.filter(~pl.col("form").is_in(language("en").function_words)).cast(
        {"capitalised": pl.Float32}
    )
    table.sort("form").write_parquet(FOLDER / "english_names.parquet", compression_level=19)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
