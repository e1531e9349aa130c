"""Rebuild src/lexage/data/lemmas: the real lemmas of each bundled language, and their forms.

    python recipes/language_lemmas.py DATA /usr/share [LANG...]

Debian's witalian, wngerman, wfrench, wspanish and wdutch, and its hunspell dictionaries, only say
whether a spelling is real.
recipes/lemmas/ has model-labelled corrections for common forms: a line
gives a form and its lemma, or the form alone if it is no word.
"""

import re
import sys
import unicodedata
from functools import cache
from pathlib import Path

import polars as pl
from language_lists import LISTS, rated_words
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from lexage.data import FOLDER, bundled
from lexage.language.dictionary import dictionary_words
from lexage.language.frequencies import as_listed, listed_forms
from lexage.language.languages import language
from lexage.language.lemmas import unlisted_lemma
from lexage.language.readings import Endings, commonest_readings, lemma_shares

SPELLING_LISTS = {"it": "italian", "de": "ngerman", "fr": "french", "es": "spanish", "nl": "dutch"}
WORD = r"^[\p{Latin}]+(?:['-][\p{Latin}]+)*$"
# Forms this common are stored even where the lemmatiser is right, so that it is seldom loaded.
COMMON = 1.5e-7
SHORTEST_GUESS = 6
# Hunspell lists some inflections as stems.
INFLECTED_STEMS = {"it": "isc[oeia]$|[aiu]t[oa]$|ica$"}
FAR_RARER = 10
MOSTLY_NAME, PLAIN_ENGLISH = 0.3, 5e-5

Lemmas = dict[str, str]


@cache
def shares(lang: str) -> dict[str, float]:
    return dict(listed_forms(lang).rows())


def is_international(form: str, lang: str) -> bool:
    """As common in two other languages: a name, a brand, or English."""
    own = shares(lang).get(form, 0)
    return (
        sum(shares(other).get(form, 0) > own / 4 for other in ("en", *LISTS) if other != lang) > 1
    )


def all_forms(lang: str, rated: set[str]) -> pl.DataFrame:
    """wordfreq's, with ß put back, and the rated and translated words that it lacks."""
    sharp = [
        form.lower() for form in DEFAULT_DICTIONARY_FACTORY.get_dictionary(lang) if "ß" in form
    ]
    more = pl.Series("word", sorted({*rated, *sharp, *bundled(f"translations/{lang}")["word"]}))
    share = [shares(lang).get(spelling, 1e-9) for spelling in as_listed(more, lang)]
    more = pl.DataFrame({"word": more, "form_share": share})
    forms = pl.concat([listed_forms(lang), more]).unique("word", maintain_order=True)
    is_elided = pl.col("word").str.contains(f"^(?:{language(lang).elision})'.")
    return forms.filter(pl.col("word").str.contains(WORD) & ~is_elided)


def german_names(vouched: set[str], spelled: set[str]) -> set[str]:
    """The lemmatiser lists places and surnames as nouns. They have no form but a genitive."""
    listed = DEFAULT_DICTIONARY_FACTORY.get_dictionary("de")
    real, nouns = set(vouched), set()
    for form in listed:
        lemma = listed[form]
        (real if lemma.islower() else nouns).add(lemma.lower())
        is_inflected = form.lower() not in (lemma.lower(), lemma.lower() + "s")
        if form not in spelled or lemma.islower():
            continue
        noun = lemma.lower()
        is_loan = noun not in listed and (is_learned(noun) or (is_inflected and len(noun) > 6))
        is_loan |= (
            noun not in listed
            and bool(re.search(f".{{4}}(?:{language('de').endings})$", noun))
            and not is_international(noun, "de")
            and not noun.endswith("us")
        )
        if is_loan or (is_inflected and not is_international(noun, "de")):
            real.add(noun)
    # A compound with no plural (Kanonenfutter) ends in a noun.
    return {
        n
        for n in nouns - real
        if len(n) < 11 or not any(n[i:] in vouched for i in range(4, len(n) - 3))
    }


def sharp_spellings(lemma_of: Lemmas, spelled: set[str]) -> Lemmas:
    """Of straße and strasse, or daß and dass, the one that is right today stands for both."""
    is_right = {word.lower() for word in spelled}.__contains__
    pairs = [(form, form.replace("ß", "ss")) for form in lemma_of if "ß" in form]
    dated = {sharp: plain for sharp, plain in pairs if is_right(plain) and not is_right(sharp)}
    read = lemma_of | {plain: lemma_of[sharp] for sharp, plain in pairs if not is_right(plain)}
    read |= {sharp: read.get(plain, plain) for sharp, plain in dated.items()}
    return {form: dated.get(lemma, lemma) for form, lemma in read.items()}


def unaccented(form: str) -> str:
    plain = form.replace("œ", "oe").replace("æ", "ae").replace("ß", "ss")
    return "".join(c for c in unicodedata.normalize("NFD", plain) if not unicodedata.combining(c))


def usual_spellings(lemma_of: Lemmas, rated: set[str], lang: str) -> Lemmas:
    """Rare readings that hide a common word: caffe is caffè, and ratones are no form of ratonar."""
    found = {}
    for form, lemma in lemma_of.items():
        others = {unaccented(form)} - {form} if "ñ" not in form and lang != "de" else set()
        for other in others & lemma_of.keys():
            is_rare = shares(lang).get(other, 0) * FAR_RARER < shares(lang).get(form, 0)
            if "œ" in form or (is_rare and other not in rated):
                found[other] = lemma
        if form.endswith("ón") and shares(lang).get(form, 0) > shares(lang).get(
            form[:-2] + "onar", 0
        ):
            found[form[:-2] + "ones"] = lemma
    return found


def other_spellings(lemma_of: Lemmas, unread: list[str], lang: str) -> Lemmas:
    """citta for città, perchè for perché."""
    plain = {unaccented(form): lemma for form, lemma in reversed(lemma_of.items())}
    return {
        form: plain[unaccented(form)]
        for form in unread
        if unaccented(form) in plain
        and (form != unaccented(form) or not is_international(form, lang))
    }


def unlisted_words(
    lemma_of: Lemmas, unread: list[str], spelled: set[str], stems: set[str], lang: str
) -> Lemmas:
    """Forms that the lemmatiser lacks: inflections by analogy, and new lemmas."""
    endings, lemmas = Endings(iter(lemma_of.items())), set(lemma_of.values())
    found = other_spellings(lemma_of, [form for form in unread if form not in stems], lang)
    usuals = {form: unlisted_lemma(form, lang, lemma_of.get) for form in unread}
    # Stems go first, so that their inflections can find them.
    for form in sorted(unread, key=lambda form: (form not in stems, usuals[form] != form)):
        is_foreign, is_long = is_international(form, lang), len(form) >= SHORTEST_GUESS
        is_name = form.capitalize() in stems and lang != "de"
        if form in found or is_name or (is_foreign and form not in spelled and form not in stems):
            continue
        guesses = [guess for guess in endings.lemmas(form) if guess in lemmas]
        if usuals[form] in lemmas:
            found[form] = usuals[form]
        elif guesses and re.search(INFLECTED_STEMS.get(lang, "$."), form):
            found[form] = guesses[0]
        elif form in stems and len(form) > 2 and (not is_foreign or is_learned(form)):
            found[form] = form
            lemmas.add(form)
        elif guesses and (is_long or form in spelled):
            found[form] = guesses[0]
    return found


def is_learned(form: str) -> bool:
    """Of the forms that languages share, studio is a word, but city and paolo are not."""
    return len(form) > 3 and form in common_nouns() and shares("en").get(form, 0) < PLAIN_ENGLISH


def is_name_abroad(form: str) -> bool:
    return form in english_names() and shares("en").get(form, 0) > COMMON


@cache
def english_names() -> set[str]:
    return set(bundled("english_names").filter(pl.col("capitalised") > MOSTLY_NAME)["form"])


@cache
def common_nouns() -> set[str]:
    return {*dictionary_words("en")} - {
        *english_names(),
        *bundled("wordnet").filter("capitalised")["word"],
    }


def hunspell_stems(shared: Path, lang: str) -> set[str]:
    lines = (shared / "hunspell" / f"{lang}_{lang.upper()}.dic").read_text("utf-8").splitlines()
    return {re.split(r"[/\s]", line)[0] for line in lines}


def corrections(lang: str) -> Lemmas:
    lines = (Path(__file__).with_name("lemmas") / f"{lang}.txt").read_text("utf-8").splitlines()
    return {form: lemma for form, _, lemma in (line.partition(" ") for line in lines)}


def lemmas_of_forms(forms: pl.DataFrame, rated: set[str], shared: Path, lang: str) -> Lemmas:
    spelled = set((shared / "dict" / SPELLING_LISTS[lang]).read_text("utf-8").split())
    linked = set(bundled(f"translations/{lang}")["word"])
    vouched = rated | {w for w in linked if w in spelled or not is_international(w, lang)}
    fixed = corrections(lang)
    names = german_names(vouched, spelled) if lang == "de" else set()
    read = commonest_readings(forms, vouched, lang, guess=True).drop_nulls()
    lemma_of = {f: lemma for f, _, lemma in read.rows() if lemma not in names and len(lemma) > 1}
    lemma_of = sharp_spellings(lemma_of, spelled)
    lemma_of |= usual_spellings(lemma_of, rated, lang)
    lemma_of |= {word: word for word in language(lang).function_words}
    lemma_of |= {lemma: lemma for lemma in fixed.values() if lemma} | fixed
    lemma_of = {form: lemma for form, lemma in lemma_of.items() if lemma_of.get(lemma, lemma)}
    # A lemma that is itself read as a form of another goes with it.
    lemma_of = {
        form: lemma_of.get(lemma, lemma) if form not in fixed else lemma
        for form, lemma in lemma_of.items()
    }

    unread = [form for form in forms["word"] if form not in lemma_of and form not in fixed]
    unread = [form for form in unread if form not in names or form in spelled]
    stems = hunspell_stems(shared, lang)
    if lang == "de":  # its stems include the first parts of compounds
        stems &= spelled
    if lang == "nl":  # and these include words marked for stress
        stems = {stem for stem in stems if not re.search("[áíóú]|éé", stem)}
    return lemma_of | unlisted_words(lemma_of, unread, spelled, stems, lang)


def lemma_table(data: Path, shared: Path, lang: str) -> pl.DataFrame:
    rated, fixed = {w for w in rated_words(data, lang) if " " not in w}, corrections(lang)
    forms = all_forms(lang, rated)
    lemma_of = lemmas_of_forms(forms, rated, shared, lang)
    table = pl.DataFrame({"word": list(lemma_of), "lemma": list(lemma_of.values())})
    table = forms.join(table, on="word", how="full", coalesce=True)
    totals = lemma_shares(table.with_columns(pl.col("form_share").fill_null(0)))
    always = {*rated, *filter(None, fixed.values()), *language(lang).function_words}
    table = table.join(pl.DataFrame({"word": sorted(always)}), "word", "full", coalesce=True)
    table = table.join(totals, on="word", how="full", coalesce=True)
    word, lemma = pl.col("word"), pl.coalesce("lemma", "word")
    share = pl.coalesce("share", pl.when(word.is_in(list(always))).then(0.0))
    is_stored = share.is_not_null() | (pl.col("form_share") >= COMMON) | word.is_in(list(fixed))
    stored = dict(table.filter(is_stored).select("word", lemma.alias("lemma")).rows())
    default = pl.Series([unlisted_lemma(form, lang, stored.get) for form in table["word"]])
    table = table.filter(is_stored | (pl.col("lemma") != default))
    other = pl.when(lemma != word).then(lemma).otherwise(pl.lit(""))
    table = table.select("word", lemma=other, share=share).sort("word")
    return table.with_columns(is_name=may_be_names(table, shared, lang))


def may_be_names(table: pl.DataFrame, shared: Path, lang: str) -> pl.Series:
    """The common forms that are no words, and the words that a spelling list capitalises."""
    is_no_word = table["share"].is_null() & (table["lemma"] == "")
    if lang == "de":  # any noun is capitalised, and some are missing
        return is_no_word & pl.Series([is_name_abroad(form) for form in table["word"]])
    stems = hunspell_stems(shared, lang)
    is_listed = [form.capitalize() in stems or is_name_abroad(form) for form in table["word"]]
    return is_no_word | pl.Series(is_listed)


def main(data: str, shared: str, *languages: str) -> None:
    (folder := FOLDER / "lemmas").mkdir(exist_ok=True)
    for lang in languages or LISTS:
        table = lemma_table(Path(data), Path(shared), lang)
        table.write_parquet(folder / f"{lang}.parquet", compression_level=19, statistics=False)
        print(lang, table.height, "forms,", table["share"].count(), "entries")


if __name__ == "__main__":
    main(*sys.argv[1:])
