"""The Experience: how often each word occurs in each section of a corpus."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, load_npz, save_npz

from lexage.corpus.conditions import Conditions, labels, satisfied
from lexage.errors import LexageError
from lexage.files.columns import name_key
from lexage.files.frames import as_frame
from lexage.files.saved import PathLike, Workspace, open_saved, workspace
from lexage.language.normalise import normalise
from lexage.progress import counted, log

Integers = NDArray[np.int64]

ROLES = {
    "author": "author|writer|author name",
    "country": "(?:author |birth )?(?:country|nationality)|(?:country|place) of birth",
    "birth_year": "(?:author )?(?:birth ?year|year of birth|born|yob|birth)",
    "genre": "genre",
}
OWN_COLUMNS = ("section", "words")


@dataclass(frozen=True, repr=False)
class Experience:
    """`counts[i, j]` is how often `words[j]` occurs in row `i` of `sections`.

    Words come commonest first. `sections` has `section`, `words`, and metadata as text. `runs`
    has the first token of each stretch of the corpus, and its section.
    """

    words: pl.Series
    counts: csr_array
    sections: pl.DataFrame
    settings: dict[str, Any] = field(default_factory=dict)
    provenance: dict[str, Any] = field(default_factory=dict)
    runs: pl.DataFrame | None = None

    def __repr__(self) -> str:
        sizes = (self.sections.height, self.sizes.sum(), len(self.words))
        return "Experience({:,} sections, {:,} words, {:,} distinct)".format(*sizes)

    @classmethod
    def from_matrix(cls, counts: Any, words: Iterable[str], sections: Any = None) -> Experience:
        """From a dense or sparse matrix of whole numbers, with a row per section.

        `sections` is a list of their names, or a frame with `section` and any metadata.
        """
        matrix, given = csr_array(counts), words if isinstance(words, pl.Series) else list(words)
        words = pl.select(word=normalise(pl.lit(pl.Series(given, dtype=pl.String)))).to_series()
        names = pl.int_range(1, matrix.shape[0] + 1, eager=True)
        if (frame := as_frame(sections)) is None:
            frame = pl.DataFrame({"section": names if sections is None else list(sections)})
        sections = without_year_codes(frame)
        if matrix.shape != (sections.height, len(words)) or words.is_duplicated().any():
            raise LexageError("give a row of counts for each section, and one column for each word")
        if (matrix.data < 0).any() or (matrix.dtype.kind == "f" and (matrix.data % 1 != 0).any()):
            raise LexageError("counts must be whole numbers of 0 or more")
        if not (totals := matrix.sum(axis=0)).any():
            raise LexageError("there are no words to count")
        ranked = pl.DataFrame({"total": totals, "word": words}).with_row_index()
        order = ranked.filter(pl.col("total") > 0).sort("total", "word", descending=[True, False])
        kind = np.int32 if matrix.data.max() < 2**31 else np.int64
        matrix = matrix.astype(kind, copy=False)[:, order["index"].to_numpy()]
        matrix.eliminate_zeros()
        matrix.sort_indices()
        about = sections.select(pl.exclude(OWN_COLUMNS).cast(pl.String))
        own = {"section": sections.get_column("section", default=names).cast(pl.String)}
        table = pl.DataFrame(own | {"words": matrix.sum(axis=1, dtype=np.int64)})
        return cls(order["word"], matrix, table.hstack(about.get_columns()))

    @classmethod
    def load(cls, folder: PathLike | Experience) -> Experience:
        if isinstance(folder, Experience):
            return folder
        saved = open_saved(folder, "experience")
        tables = {
            name.removesuffix(".parquet"): pl.read_parquet(saved.file(name), glob=False)
            for name in saved.digests
            if name.endswith(".parquet")
        }
        counts, about = load_npz(saved.file("counts.npz")), (saved.settings, saved.provenance)
        return cls(tables["words"]["word"], counts, tables["sections"], *about, tables.get("runs"))

    def save(self, folder: PathLike) -> None:
        with workspace(folder, "experience") as work:
            self.publish(work)

    def publish(self, work: Workspace) -> None:
        save_npz(work.draft / "counts.npz", self.counts, compressed=False)
        tables = {
            "words": self.words.to_frame("word"),
            "sections": self.sections,
            "runs": self.runs,
        }
        for name, table in tables.items():
            if table is not None:
                table.write_parquet(work.draft / f"{name}.parquet")
        work.publish(self.settings, self.provenance)

    @property
    def lang(self) -> str:
        return str(self.settings.get("corpus", {}).get("lang", "en"))

    @property
    def sizes(self) -> Integers:
        return self.sections["words"].to_numpy()

    def column(self, role: str) -> pl.Series | None:
        """The metadata that gives the `author`, `country`, `birth_year` or `genre`, if any does."""
        named = (c for c in self.sections if re.fullmatch(ROLES[role], name_key(c.name)))
        return next((cells for cells in named if labels(cells).count()), None)

    def meets(self, conditions: Conditions) -> NDArray[np.bool_]:
        return satisfied(self.sections, conditions).to_numpy()

    def rows(self, is_kept: NDArray[np.bool_]) -> Experience:
        """Some of the sections, with the same words."""
        if is_kept.all():
            return self
        sections = self.sections.filter(is_kept)
        return replace(self, counts=self.counts[is_kept], sections=sections, runs=None)

    def row(self, section: int) -> tuple[Integers, Integers]:
        """The places of a section's words, and their counts."""
        cells = slice(*self.counts.indptr[section : section + 2])
        return self.counts.indices[cells], self.counts.data[cells].astype(np.int64)

    def frequencies(self, where: Conditions = None) -> pl.DataFrame:
        """`word`, `count`, `per_million`, `zipf` and `range`, in the sections that meet `where`."""
        counts = self.rows(self.meets(where)).counts
        ranges = np.bincount(counts.indices, minlength=len(self.words))
        return frequency_list(self.words, counts.sum(axis=0, dtype=np.int64), ranges)

    def long(self, where: Conditions = None) -> pl.DataFrame:
        """`section`, `word` and `count`, for each word that a section has."""
        kept = self.rows(self.meets(where))
        cells = kept.counts.tocoo()
        names = kept.sections["section"][cells.row]
        return pl.DataFrame({"section": names, "word": self.words[cells.col], "count": cells.data})


def without_year_codes(sections: pl.DataFrame) -> pl.DataFrame:
    """Sheets put 0, -99 or 9999 for a year of birth that is not known."""
    for cells in sections:
        if re.fullmatch(ROLES["birth_year"], name_key(cells.name)):
            is_code = cells.cast(pl.String).str.contains(r"^-?(?:0|9{1,4})(?:\.0)?$")
            if codes := int(is_code.sum()):
                log.warning(
                    "%s: took %s such as 0 or 9999 as unknown", cells.name, counted(codes, "code")
                )
                sections = sections.with_columns(cells.set(is_code.fill_null(False), None))
    return sections


def frequency_list(words: pl.Series, counts: Integers, ranges: Integers) -> pl.DataFrame:
    """Zipf is log10 of the count per billion, and `range` the number of sections with the word."""
    per_million = 1e6 * pl.col("count") / pl.col("count").sum()
    table = pl.DataFrame({"word": words, "count": counts, "range": ranges})
    table = table.filter(pl.col("count") > 0).sort("count", "word", descending=[True, False])
    rates = (
        per_million.round_sig_figs(6).alias("per_million"),
        (per_million.log10() + 3).round(4).alias("zipf"),
    )
    return table.select("word", "count", *rates, "range")


def pooled_metadata(parts: pl.DataFrame, group: Integers, sizes: Integers) -> pl.DataFrame:
    """For groups 0, 1, 2...: in each column, the value of over half the group's words, or null."""
    pooled = pl.DataFrame({"group": np.arange(group.max() + 1)})
    columns = []
    for cells in parts:
        rows = pl.DataFrame({"group": group, "size": sizes, "cell": cells, "label": labels(cells)})
        tally = (
            rows.drop_nulls("label")
            .group_by("group", "label")
            .agg(pl.first("cell"), pl.sum("size"))
        )
        most = tally.filter(2 * pl.col("size") > pl.col("size").sum().over("group"))
        found = pooled.join(most, "group", "left", maintain_order="left")
        columns.append(found["cell"].str.strip_chars().alias(cells.name))
    return pl.DataFrame(columns)


def grouped(cells: pl.Series, otherwise: pl.Series) -> tuple[Integers, pl.Series]:
    """Each row's group, in order of appearance, and the groups' names.

    A row with no label is a group of its own, and takes its name from `otherwise`.
    """
    rows = pl.DataFrame({"label": labels(cells)}).with_row_index()
    first = (
        pl.when(pl.col("label").is_null()).then("index").otherwise(pl.min("index").over("label"))
    )
    firsts, group = np.unique_inverse(rows.select(first).to_series().to_numpy())
    names = cells.cast(pl.String).str.strip_chars().zip_with(rows["label"].is_not_null(), otherwise)
    return group, distinct(names[firsts])


def distinct(names: pl.Series) -> pl.Series:
    """A name that has come before gets a number."""
    name, turn = pl.col("section"), pl.int_range(1, pl.len() + 1).over("section")
    numbered = pl.when(turn > 1).then(pl.format("{} ({})", name, turn)).otherwise(name)
    return names.to_frame("section").select(section=numbered).to_series()
