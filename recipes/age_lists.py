"""The published English age lists, as the recipes and benchmarks read them."""

from pathlib import Path

import polars as pl

import lexage

# The file, its word column and its age column. Gilhooly's ratings recur in MRC and in the Bristol
# column of the 51,715 forms, so neither of those is here.
FILES = {
    "kuperman": ("kuperman2012.xlsx", "Word", "Rating.Mean"),
    "bristol": ("bristol2006.txt", "WORD", "AoA (Yrs)"),
    "gilhooly": ("gilhooly1980.tsv", "ENGLISH", "AOA mean"),
    "glasgow": ("glasgow2019.csv", "Words", "AoA.M"),
    "morrison": ("morrison1997.csv", "word", "months"),
}
FORM_COLUMNS = {
    "bird": "AoA_Bird_lem",
    "bristol+gilhooly": "AoA_Bristol_lem",
    "cortese": "AoA_Cort_lem",
    "schock": "AoA_Schock",
}


def age_list(data: Path, name: str) -> lexage.Ratings:
    folder = data / "norms" / "en"
    if name in FILES:
        file, words, values = FILES[name]
        return lexage.read_ratings(folder / file, word_column=words, value_column=values)
    # This file copies each lemma's age to its inflections.
    forms = pl.read_csv(folder / "aoa-51715-forms.csv", infer_schema_length=0)
    lemmas = forms.filter(pl.col("Word") == pl.col("Lemma_highest_PoS"))
    return lexage.read_ratings(lemmas.select("Word", age=FORM_COLUMNS[name]))


def rated_words(data: Path) -> set[str]:
    return {word for name in FILES | FORM_COLUMNS for word in age_list(data, name).table["word"]}
