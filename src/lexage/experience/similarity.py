# mypy: disable-error-code="untyped-decorator"
"""Do authors of one country, generation or genre use more similar vocabularies?"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.corpus.conditions import Conditions, labels, numbers
from lexage.errors import LexageError, require_at_least
from lexage.experience.subcorpora import sampled
from lexage.experience.table import Experience, grouped, pooled_metadata
from lexage.files.columns import named_column
from lexage.files.records import comma_separated
from lexage.files.saved import PathLike
from lexage.parallel import side_by_side
from lexage.progress import counted, log
from lexage.resampling.assess import RESAMPLES

Floats = NDArray[np.float32]

MOST_SECTIONS = 10_000
CELLS_AT_ONCE = 1 << 24
SHUFFLES_AT_ONCE = 16


@dataclass(frozen=True, repr=False)
class Similarity:
    """`summary` has a row per comparison. `pairs` has each pair's cosine, and what it shares."""

    summary: pl.DataFrame
    pairs: pl.DataFrame

    def __repr__(self) -> str:
        return f"Similarity\n{self.summary}"


def vocabulary_similarity(
    experience: PathLike | Experience,
    *,
    by: str | Iterable[str] | None = None,
    where: Conditions = None,
    vocabulary: int = 100_000,
    generation: float = 30,
    size: int | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Similarity:
    """Cosines of ln(n + 1) over the commonest words, in pairs that share a factor or do not.

    The factors are country, generation and genre, or the columns `by`. With `size`, each author
    is a sample of that many words, and those with fewer are left out.
    """
    require_at_least(2, vocabulary=vocabulary, size=2 if size is None else size)
    require_at_least(0, generation=generation, seed=seed)
    experience = Experience.load(experience)
    experience = _by_author(experience.rows(experience.meets(where)))
    experience = experience.rows(experience.sizes >= (size or 1))
    if not 2 < (count := experience.sections.height) <= MOST_SECTIONS:
        raise LexageError(
            f"similarity takes 3 to {MOST_SECTIONS:,} sections, not {count:,}; count --by another "
            "column, or change --where or --size"
        )
    factors = _factors(experience, by, generation)
    cosines = _cosines(experience, vocabulary, size, seed)
    first, second = np.triu_indices(count, 1)
    names = experience.sections["section"].cast(pl.Enum(experience.sections["section"].unique()))
    pairs = pl.DataFrame(
        {"first": names[first], "second": names[second], "cosine": cosines[first, second]}
    )
    for name, (values, reach) in factors.items():
        gaps = pl.Series(np.abs(values[first] - values[second]), nan_to_null=True)
        pairs = pairs.with_columns((gaps <= reach).alias(f"same_{name}"))

    genres = factors["genre"][0] if "genre" in factors else None
    comparisons = [(name, "all") for name in factors]
    if genres is not None:
        comparisons += [
            (n, kind) for n in factors if n != "genre" for kind in ("same", "different")
        ]

    def compared(comparison: tuple[str, str]) -> dict[str, Any]:
        name, genre = comparison
        kept = pairs if genre == "all" else pairs.filter(same_genre=genre == "same")
        row = {"factor": name, "genre": genre} | _effect(kept["cosine"], kept[f"same_{name}"])
        is_testable = row["difference"] is not None
        return row | {
            "p": _p(cosines, *factors[name], genres, genre, seed) if is_testable else None
        }

    summary = pl.DataFrame(list(side_by_side(compared, comparisons, workers)))
    return Similarity(summary.fill_nan(None), pairs)


def _by_author(experience: Experience) -> Experience:
    """One author's sections are alike for that reason alone, so they are taken as one."""
    if (authors := experience.column("author")) is None:
        return experience
    group, names = grouped(authors, experience.sections["section"])
    if len(names) == len(group):
        return experience
    log.warning(
        "%s are pooled into %s", counted(len(group), "section"), counted(len(names), "author")
    )
    members = csr_array((np.ones(len(group), np.int64), (group, np.arange(len(group)))))
    about = pooled_metadata(experience.sections.drop("words"), group, experience.sizes)
    counts = members @ experience.counts
    return Experience.from_matrix(counts, experience.words, about.with_columns(section=names))


def _factors(
    experience: Experience, by: str | Iterable[str] | None, generation: float
) -> dict[str, tuple[Floats, float]]:
    """Each section's value or NaN, and how far apart two may be and still be the same."""
    sections, years = experience.sections, experience.column("birth_year")
    columns = {
        "country": experience.column("country"),
        "generation": years,
        "genre": experience.column("genre"),
    }
    if by is not None:
        columns = {
            name: columns.get(name)
            if columns.get(name) is not None
            else sections[named_column(name, sections.columns, "the sections", "--by")]
            for name in comma_separated(by)
        }
    factors = {}
    for name, cells in columns.items():
        if cells is not None:
            is_year = years is not None and cells.name == years.name
            values = numbers(cells) if is_year else labels(cells).rank("dense")
            factors[name] = values.cast(pl.Float32).to_numpy(), generation * is_year
    if not factors:
        raise LexageError(
            "the sections have no country, birth_year or genre; name a column with --by"
        )
    return factors


def _cosines(experience: Experience, vocabulary: int, size: int | None, seed: int) -> Floats:
    counts, count = experience.counts, experience.sections.height
    if size is not None:
        drawn = [sampled(experience, section, size, seed) for section in range(count)]
        counts = csr_array((np.concatenate(drawn), counts.indices, counts.indptr), counts.shape)
    commonest = np.argsort(-counts.sum(axis=0, dtype=np.int64), kind="stable")[:vocabulary]
    kept, step = counts[:, commonest].tocsc(), CELLS_AT_ONCE // count
    products = np.zeros((count, count))
    for start in range(0, len(commonest), step):
        logs = np.log1p(kept[:, start : start + step].astype(np.float32).toarray())
        products += logs @ logs.T
    lengths = np.sqrt(np.diagonal(products))
    if not lengths.all():
        name = experience.sections["section"][int(lengths.argmin())]
        raise LexageError(f"{name} has none of the commonest words; raise --vocabulary")
    return np.asarray(products / lengths / lengths[:, None], np.float32)


def _effect(cosines: pl.Series, is_same: pl.Series) -> dict[str, Any]:
    """`d` is Cohen's, over the pairs' pooled standard deviation."""
    same, different = (
        cosines.filter(kind).cast(pl.Float64).to_numpy() for kind in (is_same, ~is_same)
    )
    means = [part.mean() if len(part) else None for part in (same, different)]
    row = {
        "same_pairs": len(same),
        "different_pairs": len(different),
        "same": means[0],
        "different": means[1],
    }
    if not len(same) or not len(different):
        return row | {"difference": None, "d": None}
    squares = same.var() * len(same) + different.var() * len(different)
    difference = same.mean() - different.mean()
    spread = np.sqrt(squares / max(len(same) + len(different) - 2, 1))
    return row | {"difference": difference, "d": difference / spread if spread else None}


def _p(
    cosines: Floats, values: Floats, reach: float, genres: Floats | None, genre: str, seed: int
) -> float:
    """Two-sided, from dealing the values out again among the authors, or among those of a genre."""
    strata = np.zeros_like(values) if genres is None or genre == "all" else genres
    known = np.flatnonzero(~np.isnan(values + strata))
    known = known[np.argsort(strata[known], kind="stable")]
    strata, rng = strata[known], np.random.default_rng(seed)
    shuffles = np.tile(values[known], (RESAMPLES + 1, 1))
    ends = np.searchsorted(strata, strata, side="right")
    for start in np.unique(np.searchsorted(strata, strata)):
        rng.permuted(block := shuffles[1:, start : ends[start]], axis=1, out=block)
    # Each author is paired with a run of the later ones: the rest of their genre, or all after it.
    later = np.arange(1, len(known) + 1)
    firsts, lasts = (
        (ends, np.full_like(ends, len(known))) if genre == "different" else (later, ends)
    )
    kept = cosines[np.ix_(known, known)]
    runs = [row[a:b] for row, a, b in zip(kept, firsts, lasts, strict=True)]
    count = (lasts - firsts).sum()
    kept -= np.float32(sum(run.sum(dtype=float) for run in runs) / count)
    sums, sizes = _same_pairs(kept, firsts, lasts, shuffles, np.float32(reach))
    with np.errstate(all="ignore"):
        differences = sums / sizes + sums / (count - sizes)  # since all the pairs add up to 0
    differences = differences[(sizes > 0) & (sizes < count)]
    tails = [(sign * differences >= sign * differences[0] - 1e-7).mean() for sign in (1, -1)]
    return float(min(1, 2 * min(tails)))


@njit(cache=True, nogil=True, fastmath=True)
def _same_pairs(
    cosines: Floats,
    firsts: NDArray[np.int64],
    lasts: NDArray[np.int64],
    shuffles: Floats,
    reach: float,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each shuffle, the sum of the cosines of the pairs that are the same, and their number."""
    sums, sizes = np.zeros(len(shuffles)), np.zeros(len(shuffles))
    for start in range(0, len(shuffles), SHUFFLES_AT_ONCE):
        for i in range(len(cosines)):
            row = cosines[i, firsts[i] : lasts[i]]
            for k in range(start, min(start + SHUFFLES_AT_ONCE, len(shuffles))):
                own, others = shuffles[k, i], shuffles[k, firsts[i] : lasts[i]]
                total = size = np.float32(0)
                for j in range(len(row)):
                    is_same = np.float32(abs(others[j] - own) <= reach)
                    total += is_same * row[j]
                    size += is_same
                sums[k] += total
                sizes[k] += size
    return sums, sizes
