"""Rebuild english_forms.parquet in src/lexage/data, which spares scoring its work on common forms.

    python recipes/english_forms.py

Run it after any change to the lexicon, the names, the terms or lexage.reading.forms.
"""

from lexage import Lexicon
from lexage.data import FOLDER, bundled
from lexage.reading.forms import describe_forms

if __name__ == "__main__":
    table = describe_forms(bundled("english_terms")["term"], Lexicon.load())
    table.write_parquet(FOLDER / "english_forms.parquet", compression_level=19)
