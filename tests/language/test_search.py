import polars as pl

from lexage.language.search import Lookup


def test_bisection_and_the_dict_agree():
    keys = pl.Series(["a", "a b", "z", "é", "😀"]).sort()
    lookup, expected = Lookup(keys, keys + "!"), {key: key + "!" for key in keys}
    for key in ["", *keys, "b", "😀😀"] * Lookup.BISECTIONS:
        assert lookup.get(key, "none") == expected.get(key, "none")
