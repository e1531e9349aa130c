"""Rebuild english_easier.parquet and english_definitions.parquet in src/lexage/data.

    NLTK_DATA=FOLDER python recipes/english_glossary.py

The first inflects the model-labelled rows of recipes/easier to fit each form of their words. Its
key is `form/cue`, and `form/` serves for any other cue. The second has WordNet's commonest sense
of each word, under `lemma/`, and under `lemma/v` if it is also a verb.

A row of recipes/easier has a lemma, a part of speech (n, v, a, r or o; the commonest first), easier
words and a definition. In an `x` row the word is one exact form, and nothing is inflected.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
from lemminflect import getAllInflections, getInflection
from nltk.corpus import wordnet
from wordfreq import word_frequency

from lexage import Lexicon
from lexage.data import FOLDER, bundled
from lexage.language.lemmas import lemmatise
from lexage.reading.glossary import CUES

RUDE = "a rude or hurtful word"
RUDE_USAGES = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01"}
RUDE_WORDING = (
    r"\b(?:obscene|vulgar|offensive|derogatory|disparaging) (?:term|name|slang|word)|slur\)"
)
# WordNet is for adults. A word gets no definition from it rather than one with these.
UNFIT = (
    r"\b(?:sex(?:ual\w*|y)?|erotic\w*|genital\w*|penis|vagin\w*|vulva|testic\w*|semen|orgasm\w*"
    r"|masturbat\w*|copulat\w*|intercourse|coitus|prostitut\w*|porn\w*|promiscu\w*|lewd\w*|anus"
    r"|breasts?|buttocks|homosexual\w*|lesbian\w*|negro\w*|retarded)\b"
)
LONGEST_DEFINITION = 22  # words
MODALS = {"can", "could", "may", "might", "must", "shall", "should", "will", "would"}
PREFERRED = {"noun": "na", "verb": "v", "base": "v", "to": "v", "participle": "an"}
# An inflection this much rarer than its lemma is not really used: informations.
UNUSED = 1 / 400


class Sense(NamedTuple):
    pos: str
    easier: list[str]
    definition: str


def labelled_rows() -> pl.DataFrame:
    files = sorted(Path(__file__).with_name("easier").glob("*.tsv"))
    return pl.concat(
        pl.read_csv(f, separator="\t", quote_char=None, infer_schema=False) for f in files
    )


def tag(form: str, base: str, pos: str, cue: str) -> str | None:
    """The form's Penn tag as this part of speech: empty if uninflected, None if impossible."""
    forms = getAllInflections(base, {"n": "NOUN", "v": "VERB"}.get(pos, "ADJ"))
    past = "VBN" if cue in ("participle", "noun") else "VBD"
    if form == base:
        is_past = pos == "v" and forms.get("VBD", [""])[0] == form and cue not in ("base", "to")
        return past if is_past else ""
    if pos == "v":
        if form in forms.get("VBN", ()) and form not in forms.get("VBD", ()) and form[-2:] != "ed":
            return "VBN"
        if form.endswith("ed") or form in forms.get("VBD", ()):
            return past
        return "VBG" if form.endswith("ing") else "VBZ" if form.endswith("s") else None
    if pos == "n":
        return None if re.search("(?:ed|ing|er|est)$", form) else "NNS"
    return "JJS" if form.endswith("est") else "JJR" if form.endswith("er") else None


def inflected(phrase: str, wanted: str) -> str | None:
    if not wanted:
        return phrase
    words = phrase.split()
    if wanted.startswith("JJ"):
        short = getAllInflections(phrase, "ADJ").get(wanted)
        is_used = short and word_frequency(short[0], "en") > UNUSED * word_frequency(phrase, "en")
        longer = f"{'more' if wanted == 'JJR' else 'most'} {phrase}" if len(words) == 1 else None
        return short[0] if is_used else longer
    head = -1 if wanted == "NNS" else 0
    if wanted != "NNS" and (words[0] in MODALS or not getAllInflections(words[0], "VERB")):
        return None
    form = {"person": "people"}.get(words[head]) or next(
        iter(getInflection(words[head], wanted)), ""
    )
    if word_frequency(form, "en") <= UNUSED * word_frequency(words[head], "en"):
        return phrase if wanted == "NNS" else None
    words[head] = form
    return " ".join(words)


def chosen(form: str, base: str, senses: list[Sense], own: Sense | None, cue: str) -> Sense | None:
    tagged = [(s, found) for s in senses if (found := tag(form, base, s.pos, cue)) is not None]
    preferred = [pair for pair in tagged if pair[0].pos in PREFERRED.get(cue, "")]
    if own and not (preferred and cue in ("verb", "base")):
        return own
    if cue == "to" and form != base:
        preferred = []
    if not tagged:
        return None
    sense, found = (preferred or tagged)[0]
    is_noun_after_all = cue == "noun" and sense.pos == "v" and found in ("", "VBZ")
    easier = [] if is_noun_after_all else [inflected(phrase, found) for phrase in sense.easier]
    return sense._replace(easier=list(dict.fromkeys(filter(None, easier))))


def easier_rows() -> Iterator[tuple[str, list[str], str]]:
    senses: dict[str, list[Sense]] = defaultdict(list)
    own: dict[str, Sense] = {}
    for word, pos, easier, definition in labelled_rows().rows():
        sense = Sense(pos, easier.split(", ") if easier else [], definition)
        if pos == "x":
            own[word] = sense
        else:
            senses[word].append(sense)
    lists = {"english_lemmas": "form", "english_words": "word", "english_headwords": "form"}
    forms = pl.concat(
        [*(bundled(name)[column] for name, column in lists.items()), pl.Series([*own, *senses])]
    ).unique()
    lemmas = Lexicon.load().look_up(forms)["lemma"]
    for form, base, lemma in zip(forms, lemmatise(forms), lemmas, strict=True):
        if form in own or lemma in senses:
            base = form if form == lemma else base
            by_cue = {
                cue: chosen(form, base, senses.get(lemma, []), own.get(form), cue)
                for cue in ("", *CUES)
            }
            for cue, sense in by_cue.items():
                if sense and (not cue or sense != by_cue[""]):
                    yield f"{form}/{cue}", sense.easier, sense.definition


def short_definition(synset: object, word: str) -> str:
    text = synset.definition()
    usages = {usage.name() for usage in synset.usage_domains()}
    if usages & RUDE_USAGES or re.search(RUDE_WORDING, text):
        return RUDE
    parts = re.sub(r"\([^()]*\)", "", text).replace("`", "'").split(";")
    words = next((part.split() for part in parts if part.strip()), [word])
    ending = " …" if len(words) > LONGEST_DEFINITION else ""
    return " ".join(words[:LONGEST_DEFINITION]).strip(" :,-") + ending


def definition_rows() -> Iterator[tuple[str, str]]:
    for word in Lexicon.load().entries["word"]:
        found = (wordnet.lemmas(name) for name in (word.replace(" ", "_"), word.replace(" ", "-")))
        common = [
            sense
            for sense in next(filter(None, found), [])
            if not sense.synset().instance_hypernyms()
        ]
        # In lower case before capitalised, and then by use.
        common.sort(key=lambda sense: (not sense.name().islower(), -sense.count()))
        verbs = [sense for sense in common if sense.synset().pos() == "v"]
        if common:
            yield f"{word}/", short_definition(common[0].synset(), word)
        if verbs and verbs[0] is not common[0]:
            yield f"{word}/v", short_definition(verbs[0].synset(), word)


def main() -> None:
    tables = {
        "easier": pl.DataFrame(
            easier_rows(), {"key": str, "easier": pl.List(str), "definition": str}, orient="row"
        ),
        "definitions": pl.DataFrame(definition_rows(), ["key", "definition"], orient="row"),
    }
    for name, table in tables.items():
        if name == "definitions":
            table = table.filter(~pl.col("definition").str.to_lowercase().str.contains(UNFIT))
        table.sort("key").write_parquet(FOLDER / f"english_{name}.parquet", compression_level=19)


if __name__ == "__main__":
    main()
