"""The bundled CDI forms and curves, from the norming samples in Wordbank.

python recipes/cdi_norms.py DATA/wordbank
"""

import sys
from dataclasses import asdict
from pathlib import Path

import polars as pl

from lexage import cdi
from lexage.cdi.items import spelling
from lexage.cdi.norms import ALL
from lexage.data import FOLDER

FORMS = {
    "en": ("English (American)", "English_American"),
    "it": ("Italian", "Italian"),
    "es": ("Spanish (Mexican)", "Spanish_Mexican"),
}
MEASURES = {"WG": ["production", "comprehension"], "WS": ["production"]}


def described(instrument: Path, ages: pl.Series) -> dict[str, object]:
    items = pl.read_csv(instrument).filter(type="word")
    runs = items["category"].rle().struct.unnest()
    return {
        "youngest": int(ages.min()),
        "oldest": int(ages.max()),
        "first_number": int(items["itemID"][0].removeprefix("item_")),
        "ends": [spelling(items["item"][end]) for end in (0, -1)],
        "categories": runs["value"].to_list(),
        "category_sizes": runs["len"].to_list(),
    }


def main(wordbank: Path) -> None:
    forms, norms = [], []
    for lang, (language, stem) in FORMS.items():
        for form, measures in MEASURES.items():
            responses = wordbank / "responses" / f"{stem}_{form}.parquet".lower()
            for measure in measures:
                sample = cdi.read(responses, measure=measure, where="is_norming=true")
                ranks = cdi.ranks(sample).fits.select("age", "a", "b").to_dicts()
                norms += [
                    {"lang": lang, "form": form, "measure": measure, "sex": sex}
                    | asdict(curves)
                    | {"rank_curves": ranks if sex == ALL else None}
                    for sex, curves in cdi.growth(sample, by_sex=True).norms.curves.items()
                ]
            about = described(wordbank / "instruments" / f"{stem}_{form}.csv", sample.visits["age"])
            forms.append({"lang": lang, "language": language, "name": form} | about)
    pl.DataFrame(forms).write_parquet(FOLDER / "cdi_forms.parquet")
    pl.DataFrame(norms).write_parquet(FOLDER / "cdi_norms.parquet")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
