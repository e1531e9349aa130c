"""Rebuild english_words.parquet and english_headwords.parquet in src/lexage/data.

    NLTK_DATA=FOLDER python recipes/english_words.py DATA /usr/share/dict en_core_web_lg

The first holds the real English lemmas, with what WordNet says of each. The second sends other
spellings to them (colour to color), and keeps some inflections apart (glasses). The second
argument holds SCOWL's lists, from Debian's wamerican, wamerican-large, wamerican-huge and
wbritish-large.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import polars as pl
import spacy
from age_lists import rated_words
from nltk.corpus import wordnet
from wordfreq import get_frequency_dict

from lexage.data import FOLDER, bundled
from lexage.language.languages import language
from lexage.language.lemmas import lemmatise

SINGLE, HYPHENATED, OPEN = r"[a-z]+", r"[a-z]+(?:-[a-z]+)+", r"[a-z]{2,} [a-z]{2,}"
ROMAN_NUMERAL = r"(?=..)m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})"
METRIC_UNIT = r"[ckm]m|[km]g"
LOOKS_INFLECTED = r".*(?:[^sui]s|ae|ed|ing|est)"
TO_AMERICAN = [
    *[("our", "or"), ("re$", "er"), ("re(?=[a-z]{4})", "er"), ("is(?=e|a[bt]|ing)", "iz")],
    *[("ys(?=e|ab)", "yz"), ("ll(?=[eio])", "l"), ("l(?=ment|ful|$)", "ll"), ("[ao]e", "e")],
    *[("ogue$", "og"), ("ence", "ense"), ("mme$", "m"), ("oul", "ol"), ("y(?=re|ja)", "i")],
    *[("grey", "gray"), ("plough", "plow"), ("scep", "skep"), ("ise$", "ice")],
]
SCOWL = (
    "american-english",
    "american-english-large",
    "american-english-huge",
    "british-english-large",
)
PHRASE_USES, SPOKEN_USES = 3, 30
COMMON_SENSES = 3
# A form this unlike its lemma has a meaning of its own. Verb forms always differ more than plurals.
OWN_PLURAL_COSINE, OWN_FORM_COSINE = 0.68, 0.52
FREQUENCY = get_frequency_dict("en")


def matching(pattern: str, words: Iterable[str]) -> set[str]:
    return {word for word in words if re.fullmatch(pattern, word)}


def own_lemmas(words: set[str]) -> set[str]:
    listed = pl.Series(sorted(words))
    return set(listed.filter(lemmatise(listed) == listed))


def per_million(word: str) -> float:
    return 1e6 * FREQUENCY.get(word, 0)


def attested(phrases: set[str], files: Iterable[Path], least: int) -> set[str]:
    uses: Counter[str] = Counter()
    padded = [f" {phrase} " for phrase in phrases]
    for path in files:
        plain = pl.read_parquet(path)["text"].str.to_lowercase().str.replace_all("[-.,!?\n]", " ")
        uses.update(plain.str.extract_many(padded, overlapping=True).explode().drop_nulls())
    return {phrase.strip() for phrase, count in uses.items() if count >= least}


def is_junk(word: str, everyday: set[str], spelled: set[str]) -> bool:
    """Numerals, and short strings, which are mostly abbreviations, names and fragments."""
    if re.fullmatch(ROMAN_NUMERAL, word) or len(word) == 1:
        return True
    if len(word) > 4:
        return False
    senses = [sense.name() for sense in wordnet.lemmas(word)]
    if not re.search("[aeiouy]", word):
        is_listed = not everyday.isdisjoint([word, word.title(), word.upper()])
        return not (len(word) < 4 and per_million(word) >= 25 and senses and is_listed)
    if len(word) > 2 and word in senses and word in spelled:
        return False
    is_acronym = word.upper() in senses and len(word) > 2 and per_million(word) >= 10
    is_defined = word in senses and (len(word) > 2 or per_million(word) >= 50)
    is_everyday = word in everyday and (is_defined or (len(word) > 3 and per_million(word) >= 3))
    return not (
        is_acronym or is_everyday or (len(word) == 4 and per_million(word) >= 10 and senses)
    )


def americanised(word: str) -> Iterator[str]:
    rules = [rule for rule in TO_AMERICAN if re.search(rule[0], word)]
    for size in (2, 1):
        for chosen in combinations(rules, size):
            changed = word
            for pattern, replacement in chosen:
                changed = re.sub(pattern, replacement, changed)
            yield changed


def synsets(word: str) -> set[object]:
    senses = wordnet.lemmas(word.replace(" ", "_"))
    return {sense.synset() for sense in senses if not sense.synset().instance_hypernyms()}


def own_meanings(rated: set[str], pipeline: str) -> set[str]:
    """Inflections that WordNet and an age list both treat as words, and that are used otherwise."""
    vocabulary = spacy.load(pipeline).vocab
    forms = pl.Series(sorted(form for form in rated - own_lemmas(rated) if synsets(form)))
    return {
        form
        for form, lemma in zip(forms, lemmatise(forms), strict=True)
        if lemma not in language("en").function_words
        and vocabulary.has_vector(form)
        and vocabulary.has_vector(lemma)
        and vocabulary[form].similarity(vocabulary[lemma])
        < (OWN_PLURAL_COSINE if form.endswith("s") else OWN_FORM_COSINE)
    }


def main_spellings(
    words: set[str], compounds: set[str], american: set[str], british: set[str], huge: set[str]
) -> dict[str, str]:
    main = {}
    for word in words & british:
        for other in americanised(word):
            is_same = synsets(word) <= synsets(other) if synsets(word) else word not in american
            if other in american and other in words and other != word and is_same:
                is_usual = word in american and per_million(word) > 2 * per_million(other)
                main.setdefault(*((other, word) if is_usual else (word, other)))
    for compound in sorted(compounds):
        closed, spaced = re.sub("[- ]", "", compound), compound.replace("-", " ")
        if closed in words and closed not in huge and closed not in main:
            main[closed] = spaced if spaced in compounds else compound
        elif closed in words and synsets(compound) <= synsets(closed):
            main[compound] = closed
        elif spaced != compound and spaced in words and synsets(compound) <= synsets(spaced):
            main[compound] = spaced
    for _ in range(2):
        main = {word: main.get(other, other) for word, other in main.items()}
    return {word: other for word, other in main.items() if other not in main}


def describe(word: str, uses_in_glosses: Counter[str]) -> dict[str, object]:
    senses = sorted(wordnet.lemmas(word.replace(" ", "_")), key=lambda sense: -sense.count())
    common = [sense.synset() for sense in senses[:COMMON_SENSES]]
    above = [to for at in common for to in at.hypernyms() + at.similar_tos() + at.topic_domains()]
    kin = [
        to
        for sense in senses
        for to in sense.derivationally_related_forms() + sense.pertainyms() + sense.antonyms()
    ]
    related = {lemma.name() for synset in common for lemma in synset.lemmas()}
    related |= {lemma.name() for lemma in kin} | {synset.lemma_names()[0] for synset in above}
    gloss = {part for synset in common[:2] for part in re.findall(SINGLE, synset.definition())}
    return {
        "word": word,
        "senses": len(senses),
        "tagged_uses": sum(sense.count() for sense in senses),
        "gloss_uses": uses_in_glosses[word],
        "depth": min((synset.min_depth() for synset in common[:1]), default=None),
        "kind": common[0].lexname() if common else None,
        "gloss": sorted(gloss),
        "related": sorted({name.lower().replace("_", " ") for name in related} - {word}),
    }


def main(data: Path, scowl: Path, pipeline: str) -> None:
    everyday, american, huge, british = (
        set((scowl / name).read_text("utf-8").split()) for name in SCOWL
    )
    names = {name.replace("_", " ") for at in wordnet.all_synsets() for name in at.lemma_names()}
    capitalised = matching(SINGLE, bundled("wordnet").filter("capitalised")["word"])
    unusual = matching(r"[a-z]{6,}", huge) - matching(LOOKS_INFLECTED, huge)
    singles = matching(SINGLE, names) | {word for word in capitalised if per_million(word) >= 0.3}
    unusual |= {word for word in matching(r"[a-z]{3,}", huge) if per_million(word) >= 2}
    unusual -= {word.lower() for word in huge if word.istitle()}
    spelled = american | british
    singles |= (matching(SINGLE, spelled) | unusual) & set(FREQUENCY)
    words = {word for word in singles if not is_junk(word, everyday, spelled)}
    words |= matching(METRIC_UNIT, names)
    words |= matching(r"[a-z-]+'[a-z-]{2,}", names) & spelled
    corpus = data / "corpora" / "en"
    # poo, yum and whew are in no thesaurus, but children hear them.
    short = matching("[a-z]{3,4}", spelled) - {word.lower() for word in spelled if word.istitle()}
    words |= attested(
        short - matching(ROMAN_NUMERAL, short), [corpus / "childes.parquet"], SPOKEN_USES
    )
    rated = rated_words(data)
    apart = own_meanings(rated, pipeline)
    # thought is a form of think, but also the lemma of thoughts.
    in_use = {lemma for form, lemma in bundled("english_lemmas").rows() if per_million(form) > 0.05}
    lemmas = (words | rated) & in_use
    words = own_lemmas(words | rated) | lemmas | apart | set(language("en").function_words)
    compounds = matching(f"{HYPHENATED}|{OPEN}", names)
    words |= matching(HYPHENATED, names) | attested(
        matching(OPEN, names), corpus.glob("*.parquet"), PHRASE_USES
    )

    spellings = main_spellings(words, compounds, american, british, huge)
    words = (words | set(spellings.values())) - set(spellings)
    rows = sorted(({form: form for form in apart} | spellings).items())
    table = pl.DataFrame(rows, ["form", "headword"], orient="row")
    table.write_parquet(FOLDER / "english_headwords.parquet", compression_level=19)

    texts = (" ".join([at.definition(), *at.examples()]) for at in wordnet.all_synsets())
    uses = Counter(lemmatise(pl.Series(re.findall(SINGLE, " ".join(texts)))))
    table = pl.DataFrame([describe(word, uses) for word in sorted(words)], infer_schema_length=None)
    for column in ("gloss", "related"):
        # As rows of this table, which take a third of the space of the words.
        pairs = table.select("word", column).explode(column).drop_nulls()
        terms = (lemmatise(pairs[column]) if column == "gloss" else pairs[column]).replace(
            spellings
        )
        places = terms.cast(pl.Enum(table["word"]), strict=False).to_physical()
        pairs = (
            pairs.with_columns(places.alias(column))
            .filter(~terms.is_in(language("en").function_words))
            .drop_nulls()
        )
        lists = pairs.group_by("word").agg(pl.col(column).unique().sort())
        table = table.drop(column).join(lists, on="word", how="left", maintain_order="left")
    table.cast({pl.Int64: pl.Int32}).write_parquet(
        FOLDER / "english_words.parquet", compression_level=19
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
