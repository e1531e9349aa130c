"""Rebuild src/lexage/data/translations: each language's words, linked to English ones.

    NLTK_DATA=FOLDER python recipes/wordnet_translations.py

FOLDER holds NLTK's wordnet, omw-1.4 and extended_omw.
"""

import os
from pathlib import Path

import polars as pl
from nltk.corpus import wordnet

from lexage.data import FOLDER, bundled
from lexage.exposure.links import FREQUENCY_GAP
from lexage.language.dictionary import dictionary_words, headwords
from lexage.language.frequencies import as_listed, has_small_list, listed_forms, zipf
from lexage.language.languages import language
from lexage.language.normalise import normalise

# Wiktionary's codes, then the wordnets. French WOLF is left out: it was made by machine.
SOURCES = {
    "ar": "arb arb/arb",
    "bg": "bul bul/bul",
    "ca": "cat mcr/cat",
    "cs": "ces",
    "da": "dan dan/dan",
    "de": "deu",
    "el": "ell ell/ell",
    "es": "spa mcr/spa",
    "fa": "fas",
    "fi": "fin fin/fin",
    "fr": "fra",
    "hbs": "hbs hrv/hrv",
    "he": "heb heb/heb",
    "hi": "hin",
    "hu": "hun",
    "id": "ind msa/ind",
    "is": "isl isl/isl",
    "it": "ita ita/ita iwn/ita",
    "lt": "lit slk/lit",
    "lv": "lav",
    "mk": "mkd",
    "ms": "zsm msa/zsm",
    "nb": "nob nor/nob",
    "nl": "nld nld/nld",
    "pl": "pol pol/pol",
    "pt": "por por/por",
    "ro": "ron ron/ron",
    "ru": "rus",
    "sk": "slk slk/slk",
    "sl": "slv slv/slv",
    "sv": "swe swe/swe",
    "tl": "tgl",
    "tr": "tur",
    "uk": "ukr",
}
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
MOST_LINKS = 4
WIKTIONARY_VOTES = 4  # it gives the usual translation, and a wordnet gives every one
CORPORA = Path(os.environ["NLTK_DATA"], "corpora")


def english_senses() -> pl.DataFrame:
    """`synset`, `pos`, `english`, and a `weight` that is high if each usually means the other."""
    rows = []
    for synset in wordnet.all_synsets():
        key = f"{synset.offset():08}-{synset.pos().replace('s', 'a')}"
        for place, lemma in enumerate(synset.lemmas()):
            if synset.instance_hypernyms() and not lemma.name().islower():  # the moon is a word
                continue
            sense = wordnet.synsets(lemma.name(), synset.pos().replace("s", "a")).index(synset)
            name, pos = lemma.name().replace("_", " "), PARTS_OF_SPEECH[synset.pos()]
            rows.append((key, pos, name, lemma.count() + 1 / (1 + sense), 1 / (1 + place)))
    senses = pl.DataFrame(rows, ["synset", "pos", "name", "uses", "first"], orient="row")
    spelled = senses["name"].str.to_lowercase()
    senses = senses.with_columns(english=headwords(spelled, "en", spelled))
    is_proper = pl.col("english").is_in(bundled("wordnet").filter("capitalised")["word"].implode())
    senses = senses.filter(
        pl.col("english").is_in(dictionary_words("en").implode()),
        is_proper | ~pl.col("name").str.contains("^[A-Z]"),
    )
    uses, naming = pl.col("uses"), pl.col("uses") * pl.col("first")
    # The counts are from writing for adults, where bear is a verb, so they are much flattened.
    of_sense = (uses / uses.max().over("english", "pos")) ** 0.4
    of_class = (uses.sum().over("english", "pos") / uses.sum().over("english")) ** 0.15
    weight = of_sense * of_class * naming / naming.sum().over("synset")
    return senses.select("synset", "pos", "english", weight=weight)


def source_file(source: str) -> Path:
    project, _, code = source.rpartition("/")
    if project:
        return CORPORA / "omw-1.4" / project / f"wn-data-{code}.tab"
    return CORPORA / "extended_omw" / "wikt" / f"wn-wikt-{code}.tab"


def members(source: str, lang: str) -> pl.DataFrame:
    """`synset` and `word`. A capital marks a name, unless every noun has one."""
    cells = (line.split("\t") for line in source_file(source).read_text("utf-8").splitlines())
    rows = [(row[0], row[2]) for row in cells if len(row) > 2 and row[1].endswith("lemma")]
    table = pl.DataFrame(rows, ["synset", "word"], orient="row")
    is_name = pl.col("word").str.contains(
        r"^.+\p{Lu}" if language(lang).capitalises_nouns else r"\p{Lu}"
    )
    word = normalise(pl.col("word"))
    if lang in ("ar", "he", "fa", "ru", "uk", "bg", "mk"):  # dictionaries mark vowels or stress
        word = word.str.replace_all(r"\p{Mn}", "")
    table = table.filter(~is_name).select(pl.col("synset").str.replace("-s", "-a"), word)
    return table.filter(pl.col("word").str.contains(r"^\p{L}[\p{L}\p{M}'-]*[\p{L}\p{M}]$")).unique()


def form_zipf(words: pl.Series, lang: str) -> pl.Series:
    listed = as_listed(words, lang).to_frame("word")
    shares = listed.join(listed_forms(lang), "word", "left", maintain_order="left")
    return shares.select(zipf(pl.col("form_share"), lang)).to_series()


def translations(lang: str, senses: pl.DataFrame) -> pl.DataFrame:
    wiktionary, *wordnets = (members(source, lang) for source in SOURCES[lang].split())
    table = pl.concat([wiktionary] * WIKTIONARY_VOTES + wordnets)
    words = table["word"].unique()
    is_listed = as_listed(words, lang).is_in(listed_forms(lang)["word"].implode())
    # Wiktionary vouches for what wordfreq splits, and for what is too rare for its small lists.
    in_wiktionary = words.is_in(wiktionary["word"].implode())
    is_listed |= in_wiktionary & (words.str.contains("-") | has_small_list(lang))
    table = table.filter(pl.col("word").is_in(words.filter(is_listed).implode()))
    links = table.join(senses, on="synset").group_by("word", "english", "pos").agg(pl.sum("weight"))
    links = links.with_columns((pl.col("weight").sqrt() * 10).round().clip(1, 255).cast(pl.UInt8))
    # The links that are kept are those that will weigh most, with forms standing in for lemmas.
    own, english = (form_zipf(links[side], of) for side, of in (("word", lang), ("english", "en")))
    rank = pl.col("weight").log() - FREQUENCY_GAP * (own - english).abs()
    ranked = links.sort("word", -rank, "english", "pos")
    kept = ranked.group_by("word", maintain_order=True).head(MOST_LINKS)
    return kept.cast({"english": pl.Categorical, "pos": pl.Categorical})


def licences() -> str:
    """The notices that the wordnets ask to be kept with any copy."""
    files = [source_file(source) for sources in SOURCES.values() for source in sources.split()]
    credits = {
        file.read_text("utf-8").partition("\n")[0].strip("# ")
        for file in files
        if "wikt" not in file.name
    }
    notices = {
        file.parent.name: (file.parent / "LICENSE").read_text("utf-8", "replace")
        for file in files
        if "wikt" in file.name or "CC" not in file.read_text("utf-8").partition("\n")[0]
    }
    parts = ["\n".join(sorted(credits)), *(f"{n}\n\n{text}" for n, text in sorted(notices.items()))]
    return ("\n" + "=" * 80 + "\n").join(parts)


def main() -> None:
    senses, folder = english_senses(), FOLDER / "translations"
    folder.mkdir(exist_ok=True)
    for lang in SOURCES:
        table = translations(lang, senses)
        table.write_parquet(folder / f"{lang}.parquet", compression_level=19, statistics=False)
        print(lang, table["word"].n_unique(), "words,", table.height, "links")
    (folder / "SOURCES.txt").write_text(licences(), "utf-8")


if __name__ == "__main__":
    main()
