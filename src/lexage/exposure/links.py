"""Links from a language's words to English ones: by WordNet, by spelling, and by an encoder.

Each function gives `word`, `english` and `weight`. A link weighs more if its two words are about
as common, since a rare translation of a common word is likely to be of a rare sense.
"""

from functools import cache

import numpy as np
import polars as pl

from lexage.data import bundled, has_bundled
from lexage.errors import LexageError
from lexage.language.dictionary import dictionary_words, lemma_zipf
from lexage.spaces.space import Space, unit_rows

ENGLISH_WORDS = 30_000
# A link loses this many nats of weight for each step of Zipf between its words.
FREQUENCY_GAP = 1.7
NEIGHBOURS, TEMPERATURE = 8, 0.15
WORDS_AT_ONCE = 2000
SHARED_LETTERS, MOST_SHARED = 4, 9
_SOUNDS = (
    dict(zip("абвгдезийклмнопрстуфыэі", "abvgdesiiclmnoprstufiei", strict=True))
    | dict(zip("αβγδεζηθικλμνξοπρσςτυφχω", "abgdeseticlmnxoprsstifco", strict=True))
    | {"ц": "c", "х": "c", "k": "c", "q": "c", "y": "i", "j": "i", "z": "s", "w": "v", "h": ""}
)


@cache
def english_words() -> pl.DataFrame:
    """Each `english` word of the dictionary with its `english_zipf`, commonest first."""
    words = dictionary_words("en")
    table = pl.DataFrame({"english": words, "english_zipf": lemma_zipf(words, "en")})
    return table.sort("english_zipf", "english", descending=True)


def _as_common(links: pl.DataFrame, lang: str) -> pl.DataFrame:
    words = links["word"].unique()
    own = pl.DataFrame({"word": words, "zipf": lemma_zipf(words, lang)})
    links = links.join(own, "word", maintain_order="left")
    links = links.join(english_words(), "english", maintain_order="left")
    gap = (pl.col("zipf") - pl.col("english_zipf")).abs()
    weighed = links.with_columns(pl.col("weight") * (-FREQUENCY_GAP * gap).exp())
    return weighed.drop("zipf", "english_zipf")


@cache
def wordnet_links(lang: str) -> pl.DataFrame:
    """With each link's `pos`. They come from Open Multilingual Wordnet and Wiktionary."""
    if not has_bundled(f"translations/{lang}"):
        raise LexageError(f"no words of language {lang!r} are linked to English ones; check --lang")
    return _as_common(bundled(f"translations/{lang}").cast({pl.Categorical: pl.String}), lang)


def spelling_links(words: pl.Series, lang: str) -> pl.DataFrame:
    """The English words that start most as each does: photosynthesis for fotosintesi."""

    def starts(column: pl.Series) -> pl.DataFrame:
        plain = pl.first().str.normalize("NFD").str.replace_all(r"\p{M}", "")
        sounds = plain.str.replace_all("ph", "f").str.replace_many(_SOUNDS)
        letters = sounds.str.split("").list.eval(pl.element().rle().struct["value"]).list.join("")
        table = column.to_frame().with_columns(key=letters)
        table = table.with_columns(length=pl.col("key").str.len_chars())
        sizes = pl.int_ranges(SHARED_LETTERS, pl.col("length").clip(upper_bound=MOST_SHARED) + 1)
        table = table.with_columns(size=sizes).explode("size").drop_nulls()
        return table.with_columns(pl.col("key").str.head("size"))

    own, english = starts(words.alias("word")), starts(english_words()["english"][:ENGLISH_WORDS])
    own = own.join(english, "key", "semi").filter(pl.col("size") == pl.max("size").over("word"))
    links = own.join(english.drop("size"), "key")
    length = pl.max_horizontal("length", "length_right")
    shared = pl.col("size") / length.clip(upper_bound=MOST_SHARED + 1)
    links = links.filter(shared > 0.5).select("word", "english", weight=shared**8)
    return _as_common(links.sort("word", "english"), lang)


def known_neighbours(own: pl.DataFrame | None, lang: str) -> pl.DataFrame | None:
    """The bundled ones, or else an Exposure's `own`, which `nearest_english` gave."""
    return bundled(f"neighbours/{lang}") if has_bundled(f"neighbours/{lang}") else own


def encoder_links(own: pl.DataFrame | None, lang: str) -> pl.DataFrame:
    """From the known neighbours. There may be none."""
    neighbours = known_neighbours(own, lang)
    if neighbours is None:
        return pl.DataFrame(schema={"word": pl.String, "english": pl.String, "weight": pl.Float64})
    weight = ((pl.col("likeness") / 100 - 1) / TEMPERATURE).exp()
    links = neighbours.select("word", "english", weight=weight).explode("english")
    return links.cast({"english": pl.String})


def nearest_english(own: Space, english: Space, lang: str) -> pl.DataFrame:
    """Each `word`'s nearest `english` ones, and their mean `likeness`: a cosine in hundredths."""
    others = unit_rows(english.vectors)
    own_zipf, other_zipf = (
        lemma_zipf(space.words, of).to_numpy().astype(np.float32)
        for space, of in ((own, lang), (english, "en"))
    )
    nearest, likeness = [], []
    for start in range(0, len(own.words), WORDS_AT_ONCE):
        part = slice(start, start + WORDS_AT_ONCE)
        cosines = unit_rows(own.vectors[part]) @ others.T
        distances = TEMPERATURE * FREQUENCY_GAP * np.abs(own_zipf[part, None] - other_zipf)
        distances -= cosines
        nearest.append(np.sort(np.argpartition(distances, NEIGHBOURS)[:, :NEIGHBOURS]))
        likeness.append(np.take_along_axis(cosines, nearest[-1], 1).mean(axis=1))
    found = english.words.gather(np.concatenate(nearest).ravel()).cast(pl.Categorical)
    return pl.DataFrame(
        {
            "word": own.words,
            "english": found.reshape((-1, NEIGHBOURS)).arr.to_list(),
            "likeness": (100 * np.concatenate(likeness)).round().astype(np.int8),
        }
    )


def agreement(neighbours: pl.DataFrame, lang: str) -> float:
    """Of the words that WordNet translates, the share that have a translation as a neighbour."""
    links = wordnet_links(lang).join(neighbours, "word")
    is_found = pl.col("english_right").cast(pl.List(pl.String)).list.contains(pl.col("english"))
    return float(links.group_by("word").agg(found=is_found.any())["found"].sum()) / max(
        links["word"].n_unique(), 1
    )
