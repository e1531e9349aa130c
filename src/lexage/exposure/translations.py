"""What English knows of a word, carried over its links."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.data import bundled
from lexage.exposure.exposure import Exposure
from lexage.exposure.links import encoder_links, english_words, spelling_links, wordnet_links
from lexage.exposure.parts import word_parts
from lexage.language.dictionary import lemma_zipf
from lexage.language.families import family
from lexage.lexicon.lexicon import Lexicon
from lexage.spaces.space import unit_rows

COUNTS = ("uses_childes", "uses_children-books", "uses_vikidia", "uses_oanc")
# A word's links of each kind count for half when their weights add up to this.
HALF_TRUST = {"wordnet": 0.3, "encoder": 0.001, "spelling": 0.3}
HALF_TRUST_ABROAD = 2
LATEST_AGE = 18

Floats = NDArray[np.float32]


@cache
def _english() -> tuple[pl.DataFrame, Floats]:
    """The numbers and the vector of each of `english_words`."""
    exposure, words = Exposure.load(), english_words().rename({"english": "word"})
    ages = Lexicon.load().entries.select("word", age="value")
    table = words.join(ages, "word", "left", maintain_order="left")
    table = table.join(exposure.usage, "word", "left", maintain_order="left").select(
        pl.col("age").fill_null(LATEST_AGE),
        pl.col(COUNTS).log1p(),
        "context_ease",
        zipf="english_zipf",
    )
    vectors = []
    for name, weight in {"encoder": 1, "vectors": 0.5}.items():
        space = exposure.pretrained[name]
        rows = space.rows(words["word"]).fill_null(-1).to_numpy()
        vectors.append(unit_rows(space.vectors)[rows] * (rows >= 0)[:, None] * np.float32(weight))
    return table.fill_null(0).cast(pl.Float32), unit_rows(np.hstack(vectors))


def _abroad(lang: str) -> Floats:
    """For each English word, how much later than expected the other languages rate its meaning."""
    others = bundled("abroad").filter(pl.col("lang") != lang).cast({"english": pl.String})
    weight = pl.col("weight").cast(pl.Int32)
    years = (pl.col("quarters") * weight).sum() / 4 / (weight.sum() + HALF_TRUST_ABROAD)
    found = others.group_by("english").agg(years=years)
    table = english_words().join(found, "english", "left", maintain_order="left")
    return table["years"].fill_null(0).to_numpy().astype(np.float32)


def translated(exposure: Exposure, asked: pl.DataFrame) -> tuple[pl.DataFrame, Floats]:
    """Numbers and a vector for each `asked` word. One without links gets what its Zipf implies."""
    lang, (english, vectors) = exposure.lang, _english()
    words = pl.concat([exposure.words, asked["word"]]).unique().sort()
    zipf, ages = lemma_zipf(words, lang).to_numpy(), english["age"].to_numpy()
    lines = np.polynomial.polynomial.polyfit(english["zipf"], english.to_numpy(), 1)
    implied = lines[0] + zipf[:, None] * lines[1]

    links = {
        "wordnet": wordnet_links(lang),
        "encoder": encoder_links(exposure.neighbours, lang),
        "spelling": spelling_links(words, lang),
    }
    matrices = {kind: _matrix(table, words) for kind, table in links.items()}
    columns, shares, trusts = {}, [], []
    for kind, weights in matrices.items():
        total = weights.sum(axis=1)
        shares.append(weights.multiply(1 / (total[:, None] + HALF_TRUST[kind])).tocsr())
        trusts.append(trust := total / (total + HALF_TRUST[kind]))
        columns[f"{kind}_age"] = shares[-1] @ ages + (1 - trust) * implied[:, 0]
        columns[f"{kind}_weight"] = np.log1p(total / HALF_TRUST[kind])
    doubt = (1 - np.array(trusts)).prod(axis=0)
    pooled = sum(shares[1:], shares[0]).multiply(1 / (sum(trusts) + doubt)[:, None]).tocsr()
    carried = pooled @ english.to_numpy() + (1 - pooled.sum(axis=1))[:, None] * implied
    columns |= {f"english_{name}": of for name, of in zip(english.columns, carried.T, strict=True)}
    earliness = shares[0].sign().multiply(LATEST_AGE - ages[None]).max(axis=1).toarray()
    columns["earliest_age"] = np.where(earliness > 0, LATEST_AGE - earliness, carried[:, 0])

    columns |= _of_the_likeliest(matrices["wordnet"], english, carried)
    abroad = _abroad(lang)
    near = shares[1] @ abroad
    columns |= {"abroad": shares[0] @ abroad + (1 - trusts[0]) * near, "abroad_near": near}

    table = pl.DataFrame({"word": words, "zipf": zipf, "family": family(words, lang)} | columns)
    age = pl.col("english_age")
    table = table.with_columns(
        family_zipf=pl.max("zipf").over("family"), family_age=age.min().over("family")
    )
    parts = word_parts(asked, table.select("word", "zipf", early=(LATEST_AGE - age) / 3))
    parts = parts.select(pl.col("^.*_early$").name.prefix("english_"))
    rows = words.search_sorted(asked["word"]).to_numpy()
    table = table.drop("word", "zipf", "family")[rows].hstack(parts)
    return table, unit_rows((pooled[rows] @ vectors).astype(np.float32))


def _of_the_likeliest(
    weights: csr_array, english: pl.DataFrame, carried: Floats
) -> dict[str, Floats]:
    """WordNet's links again, with the heaviest counting most. Without any, what `carried` has."""
    squares = weights.power(2)
    shares = squares.multiply(1 / (squares.sum(axis=1)[:, None] + HALF_TRUST["wordnet"] ** 2))
    means = shares @ english.to_numpy() + (1 - shares.sum(axis=1))[:, None] * carried
    of = dict(zip(english.columns, means.T, strict=True))
    return {f"english_likeliest_{name}": of[name] for name in ("age", "uses_childes", "zipf")}


def _matrix(links: pl.DataFrame, words: pl.Series) -> csr_array:
    """Of shape (words, English words)."""
    sides = {"word": words, "english": english_words()["english"]}
    places = links.select(
        *(pl.col(name).cast(pl.Enum(of), strict=False).to_physical() for name, of in sides.items()),
        pl.col("weight").cast(pl.Float32),
    )
    rows, columns, weights = (column.to_numpy() for column in places.drop_nulls())
    return csr_array((weights, (rows, columns)), tuple(map(len, sides.values())))
