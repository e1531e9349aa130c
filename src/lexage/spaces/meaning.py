"""The vectors of phrases and texts in a Space, and a word's nearest neighbours."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.errors import LexageError, require_at_least
from lexage.files.saved import PathLike
from lexage.progress import log
from lexage.spaces.entries import as_strings, spellings, split_words
from lexage.spaces.space import Space, unit_rows

WORDS_AT_ONCE = 256


def text_vectors(
    space: PathLike | Space, texts: str | Iterable[str], *, phrases: bool = False
) -> NDArray[np.float32]:
    """A row per text: the weighted sum of its words' vectors, or NaN if it is unknown.

    A text needs one content word that the space knows. With `phrases`, it needs them all.
    """
    space, texts = Space.load(space), as_strings(texts)
    if not phrases:
        _check_chosen(space, texts)
    return _summed(space, _terms(space, texts, phrases), len(texts))


def _check_chosen(space: Space, texts: pl.Series) -> None:
    """A text of which only some words were trained would get a vector, but the wrong one."""
    if (chosen := space.settings.get("model", {}).get("only_words")) is not None:
        words = split_words(texts, space.lang)["form"]
        for word in words.filter(~words.is_in(spellings(chosen, space.lang).implode())).head(1):
            raise LexageError(
                f"{space} was trained for chosen words, and {word!r} is not one; give the task "
                "and its source to --only-words"
            )


def _terms(space: Space, texts: pl.Series, phrases: bool) -> pl.DataFrame:
    """`text`, `row` and `len`: how often each known text has each entry that counts."""
    words = (space.entries.in_phrases if phrases else space.entries.in_texts)(texts)
    is_found = pl.col("row").is_not_null()
    matters = pl.col("is_content") | ~pl.col("is_content").any().over("text")
    words = words.with_columns(matters=matters)
    is_known = (
        (is_found | ~pl.col("matters")).all() if phrases else (is_found & pl.col("matters")).any()
    )
    # Entropy weights see to function words. Without them, those would swamp the sum.
    counts = pl.col("matters") | (space.weights is not None)
    words = words.filter(is_known.over("text") & is_found & counts)
    return words.group_by("text", "row").len().sort("text", "row")


def _summed(space: Space, terms: pl.DataFrame, size: int) -> NDArray[np.float32]:
    texts, rows, weights = (column.to_numpy() for column in terms)
    needed, places = np.unique_inverse(rows)
    vectors = space.vectors[needed]
    if space.weights is not None:
        weights = np.log1p(weights) * space.weights[rows]
    elif space.model == "beagle":  # where a vector's length is mostly its word's frequency
        vectors = unit_rows(vectors)
    shape = (size, len(needed))
    sums: NDArray[np.float32] = csr_array((weights, (texts, places)), shape, np.float32) @ vectors
    sums[~sums.any(axis=1)] = np.nan
    return sums


def neighbours(
    space: PathLike | Space, words: str | Iterable[str], n: int = 10, *, lang: str | None = None
) -> pl.DataFrame:
    """The `n` nearest entries to each word or phrase: `word`, `rank`, `neighbour` and `cosine`.

    An unknown word has one row, which is empty but for `word`.
    """
    require_at_least(1, n=n)
    space, words = Space.load(space, lang), as_strings(words)
    terms = _terms(space, words, True)
    asked = unit_rows(_summed(space, terms, len(words)))
    is_known = ~np.isnan(asked[:, 0])
    if not is_known.all():
        message = f"the space does not know {', '.join(words.filter(~is_known))}"
        if not is_known.any():
            raise LexageError(message)
        log.warning("%s", message)
    own = terms.group_by("text").agg("row").rows_by_key("text", unique=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", space.vectors, space.vectors))
    lengths[lengths == 0] = np.nan
    table: list[tuple[object, ...]] = []
    for start in range(0, len(words), WORDS_AT_ONCE):
        block = asked[start : start + WORDS_AT_ONCE] @ space.vectors.T / lengths
        for i, cosines in enumerate(block, start):
            cosines[own.get(i, [[]])[0]] = np.nan
            nearest = np.argpartition(-cosines, min(n, len(cosines) - 1))[:n]
            nearest = nearest[np.lexsort((nearest, -cosines[nearest]))]
            nearest = nearest[~np.isnan(cosines[nearest])].tolist()
            table += [(words[i], k, space.words[j], cosines[j]) for k, j in enumerate(nearest, 1)]
            table += [(words[i], None, None, None)] * (not nearest)
    schema = {"word": pl.String, "rank": pl.Int64, "neighbour": pl.String, "cosine": pl.Float32}
    return pl.DataFrame(table, schema, orient="row")
