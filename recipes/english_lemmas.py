"""Rebuild src/lexage/data/english_lemmas.parquet: a lemma for each inflected English form.

    NLTK_DATA=FOLDER python recipes/english_lemmas.py tagged.parquet

WordNet says which lemmas a form can have. The counts from recipes/tagged_counts.py choose among
them, and between them and the form itself. wordfreq vouches for words newer than WordNet.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

import polars as pl
from nltk.corpus import wordnet
from wordfreq import get_frequency_dict
from wordnet_features import single_words

from lexage.data import FOLDER
from lexage.language.languages import language

INFLECTED_TAGS = {
    "n": {"NNS"},
    "v": {"VBZ", "VBD", "VBN", "VBG"},
    "a": {"JJR", "JJS", "RBR", "RBS"},
}
BASE_TAGS = {"n": {"NN"}, "v": {"VB", "VBP"}, "a": {"JJ"}}
EXCEPTION_FILES = {"n": "noun.exc", "v": "verb.exc", "a": "adj.exc"}
ENOUGH_TOKENS = 3
# A plural that WordNet lists, and this much commoner than its singular, is a word of its own.
OWN_PLURAL_RATIO = 25


def with_s(lemma: str) -> list[str]:
    if re.search(r"[^aeiou]y$", lemma):
        return [lemma[:-1] + "ies"]
    if re.search(r"(?:ch|o)$", lemma):
        return [lemma + "es", lemma + "s"]
    return [lemma + ("es" if re.search(r"(?:[sxz]|sh)$", lemma) else "s")]


def with_suffix(lemma: str, suffix: str) -> str:
    if suffix == "ing":
        return re.sub(r"(?<=.[^eoy])e$", "", re.sub(r"ie$", "y", lemma)) + suffix
    return re.sub(r"(?<=[^aeiou])y$", "i", lemma.removesuffix("e")) + suffix


def regular_forms(lemma: str, pos: str) -> Iterator[str]:
    if pos != "a":
        yield from with_s(lemma)
    if pos == "n" and lemma.endswith("man"):
        yield lemma[:-3] + "men"
    # hop gives hopping, so hoping can only come from hope.
    doubled = lemma + lemma[-1] * bool(re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", lemma))
    for suffix in {"n": [], "v": ["ed", "ing"], "a": ["er", "est"]}[pos]:
        yield with_suffix(doubled, suffix)


def wordnet_readings(frequency: dict[str, float]) -> dict[str, set[tuple[str, str]]]:
    """For each form, the lemmas and parts of speech that it could be an inflection of."""
    readings = defaultdict(set)
    for pos, name in EXCEPTION_FILES.items():
        lemmas = single_words(pos)
        for lemma in lemmas:
            for form in regular_forms(lemma, pos):
                if len(lemma) > 1 and (pos != "a" or form in frequency):
                    readings[form].add((lemma, pos))
        for form, *bases in map(str.split, wordnet.open(name)):
            readings[form] |= {(base, pos) for base in bases if base in lemmas and base != form}
    return {form: options for form, options in readings.items() if options and "_" not in form}


def newer_forms(frequency: dict[str, float]) -> Iterator[tuple[str, str]]:
    """selfies and texting: regular forms of a word that is commoner than they are."""
    for lemma, share in frequency.items():
        if re.fullmatch(r"[a-z]{3,}[a-rt-z]", lemma):
            verb_forms = [with_suffix(lemma, "ed"), with_suffix(lemma, "ing")]
            is_verb = all(form in frequency for form in verb_forms)
            for form in with_s(lemma) + verb_forms * is_verb:
                if 0 < frequency.get(form, 0) < share:
                    yield form, lemma


def main(tagged_path: str) -> None:
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for form, tag, _, count in pl.read_parquet(tagged_path).iter_rows():
        if not tag.startswith("NNP"):
            tags[form][tag] += count
    frequency, headwords = get_frequency_dict("en"), single_words()

    def tokens(form: str, of: set[str]) -> int:
        return sum(tags[form][tag] for tag in of)

    def choose(form: str, options: set[tuple[str, str]]) -> str:
        votes: Counter[str] = Counter()
        for lemma, pos in options:
            count = tokens(form, INFLECTED_TAGS[pos])
            is_own_plural = pos == "n" and count > OWN_PLURAL_RATIO * tokens(lemma, BASE_TAGS[pos])
            votes[lemma] += 0 if is_own_plural and form in headwords else count
        if form in headwords:
            inflected = {tag for _, pos in options for tag in INFLECTED_TAGS[pos]}
            uninflected = tags[form].total() - min(tokens(form, inflected), votes.total())
            if max(votes.values()) < max(uninflected, ENOUGH_TOKENS):
                return form

        def evidence(option: tuple[str, str]) -> tuple[int, int, float, str]:
            lemma, pos = option
            return votes[lemma], tokens(lemma, BASE_TAGS[pos]), frequency.get(lemma, 0), lemma

        return max(options, key=evidence)[0]

    lemmas = {form: choose(form, options) for form, options in wordnet_readings(frequency).items()}
    inflections = {form for form, lemma in lemmas.items() if form != lemma}
    for form, lemma in newer_forms(frequency):
        if form not in headwords and lemma not in language("en").function_words:
            lemmas.setdefault(form, lemmas[lemma] if lemma in inflections else lemma)
    # The tagger marks these present-tense forms as it marks a base form.
    lemmas |= {"am": "be", "are": "be"}
    rows = sorted(
        (form, lemma)
        for form, lemma in lemmas.items()
        if form != lemma and form not in language("en").function_words
    )
    table = pl.DataFrame(rows, schema=["form", "lemma"], orient="row")
    table.write_parquet(FOLDER / "english_lemmas.parquet", compression_level=19)


if __name__ == "__main__":
    main(sys.argv[1])
