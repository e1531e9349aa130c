"""What scoring needs to know of each distinct token, worked out once and remembered."""

import threading
from enum import IntEnum
from functools import cache

import numpy as np
import polars as pl

from lexage.data import bundled
from lexage.errors import LexageError
from lexage.files.saved import PathLike
from lexage.language.normalise import normalise
from lexage.language.search import find
from lexage.lexicon.lexicon import Lexicon
from lexage.ratings.units import PER_YEAR
from lexage.reading.forms import describe_forms

REMEMBERED = 200_000  # tokens
# An unknown word is assumed to be later than this share of the lexicon.
LATE_QUANTILE = 0.75


class Case(IntEnum):
    NONE = 0
    LOWER = 1
    CAPITALISED = 2
    UPPER = 3
    MIXED = 4  # iPhone, mRNA


class Vocabulary:
    """Descriptions of tokens, with the ages of one Lexicon, in years."""

    def __init__(self, lexicon: Lexicon, stored: pl.DataFrame | None = None) -> None:
        """`stored` is what `describe_forms` gives for the common forms, sorted."""
        if lexicon.measure != "age" or lexicon.unit not in PER_YEAR:
            raise LexageError(
                f"texts need a lexicon of ages in years or months, not of {lexicon.measure} "
                f"({lexicon.unit}); if these are ages, fit them again with --unit"
            )
        self.lexicon, self.lang = lexicon, lexicon.lang
        self.per_year = PER_YEAR[lexicon.unit]
        late = np.quantile(lexicon.entries["value"].to_numpy(), LATE_QUANTILE)
        self.late_age = round(float(late) / self.per_year, 1)
        self._stored = stored
        self._lock = threading.Lock()
        self._rows: dict[str, int] = {}
        self._known = pl.DataFrame()

    @classmethod
    def load(cls, lexicon: PathLike | Lexicon | None, lang: str | None) -> Vocabulary:
        lexicon = Lexicon.load(lexicon, lang)
        return _bundled(lexicon.lang) if lexicon.is_bundled else cls(lexicon)

    def describe(self, surfaces: pl.Series) -> pl.DataFrame:
        """A row for each of the distinct `surfaces`."""
        listed = surfaces.to_list()
        with self._lock:
            if len(self._rows) > REMEMBERED:
                self._rows, self._known = {}, pl.DataFrame()
            new = [surface for surface in listed if surface not in self._rows]
            if new or not self._rows:
                described = self._described(pl.Series(new, dtype=pl.String))
                if self._rows:
                    described = pl.concat([self._known, described], rechunk=True)
                self._known = described
                self._rows.update(zip(new, range(len(self._rows), described.height), strict=True))
            return self._known[np.fromiter(map(self._rows.get, listed), np.uint32, len(listed))]

    def _described(self, surfaces: pl.Series) -> pl.DataFrame:
        surface = pl.col("surface")
        cases = {
            Case.UPPER: r"^\p{Lu}\P{Ll}*(?:['’]?s)?$",
            Case.CAPITALISED: r"^\p{Lu}",
            Case.MIXED: r"\p{Lu}",
            Case.LOWER: r"^\p{Ll}",
        }
        is_short_plural = surface.str.contains(r"^\p{Lu}s$")  # As, Is
        case = pl.coalesce(
            pl.when(is_short_plural).then(int(Case.CAPITALISED)),
            *(pl.when(surface.str.contains(of)).then(int(case)) for case, of in cases.items()),
            int(Case.NONE),
        )
        types = surfaces.to_frame("surface").with_columns(
            form=normalise(surface), case=case.cast(pl.UInt8)
        )
        forms, parts = types["form"].unique().sort(), []
        if self._stored is not None:
            rows = find(forms, self._stored["form"])
            parts.append(self._stored[rows.drop_nulls()])
            forms = forms.filter(rows.is_null())
        if len(forms) or not parts:
            parts.append(describe_forms(forms, self.lexicon))
        forms_described = pl.concat(parts).with_columns(
            key=pl.col("form").str.strip_suffix("'s").hash(), lemma_key=pl.col("lemma").hash()
        )
        return types.join(forms_described, on="form", maintain_order="left")


@cache
def _bundled(lang: str) -> Vocabulary:
    return Vocabulary(Lexicon.load(None, lang), bundled("english_forms") if lang == "en" else None)
