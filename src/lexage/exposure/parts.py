"""The words that a word begins and ends with: happy in happiness, rain and coat in raincoat."""

import polars as pl

SHORTEST_PART, LONGEST_PART = 3, 14


def word_parts(asked: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """The `zipf` and `early` of the `known` words that each `asked` one is made of."""
    closed, size = pl.col("closed"), pl.col("size")
    sizes = pl.int_ranges(SHORTEST_PART, closed.str.len_chars().clip(upper_bound=LONGEST_PART + 1))
    cuts = asked.select("row", "closed", size=sizes).explode("size").drop_nulls()
    # A suffix may have changed the end of its stem: happi(ness), bak(er).
    stems = known.with_columns(pl.col("word").str.replace("y$", "i").str.strip_suffix("e"))
    stems = pl.concat([known, stems]).group_by("word").max()
    sides = []
    for side, cut, among in [
        ("start", closed.str.head(size), stems),
        ("end", closed.str.tail(size), known),
    ]:
        found = cuts.with_columns(word=cut).join(among.filter(pl.col("zipf") > 2.5), on="word")
        sides.append(found.drop("word").rename({"zipf": f"{side}_zipf", "early": f"{side}_early"}))
    starts, ends = sides
    rest = closed.str.len_chars() - size
    splits = starts.with_columns(size=rest).join(ends, on=["row", "size"])
    rarer = {name: pl.min_horizontal(f"start_{name}", f"end_{name}") for name in ("zipf", "early")}
    table = asked.select("row").join(
        splits.group_by("row").agg(
            parts_zipf=rarer["zipf"].max(), parts_early=rarer["early"].max()
        ),
        on="row",
        how="left",
        maintain_order="left",
    )
    for side, found in zip(("start", "end"), sides, strict=True):
        longest = found.filter((size == size.max().over("row")) & (size >= rest))
        longest = longest.select("row", f"{side}_zipf", f"{side}_early")
        table = table.join(longest, on="row", how="left", maintain_order="left")
    return table.drop("row")
