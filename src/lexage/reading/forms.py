"""What scoring needs to know of a normalised form, wherever it stands."""

import numpy as np
import polars as pl

from lexage.data import bundled, has_bundled
from lexage.language.languages import language
from lexage.language.lemmas import is_function_word
from lexage.language.search import find
from lexage.language.syllables import syllables
from lexage.language.tokens import is_word
from lexage.lexicon.lexicon import Lexicon
from lexage.ratings.units import PER_YEAR
from lexage.reading.respelling import is_babble, respelled
from lexage.reading.terms import term_rows

TERM_AGE = 9
EARLY_AGE = 6

# The words that Title Case leaves small.
MINOR_WORDS = "a an the and or but as at by for from in of on to with".split()
_ETC = ["ecc", "usw", "enz"]
_ROMAN_NUMERAL = r"^m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})$"
_UNSAYABLE = rf"[b-df-hj-np-tv-xz]{{6}}|{'|'.join(3 * chr(c) for c in range(97, 123))}"


def describe_forms(forms: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    """A row for each. After a change here, run recipes/english_forms.py."""
    lang, about = lexicon.lang, language(lexicon.lang)
    form, is_unknown, is_english = pl.col("form"), pl.col("age").is_null(), lang == "en"
    is_letter = form.str.contains("^[b-hj-z]$" if is_english else "^[a-z]$")
    is_letter &= is_english or is_unknown & bool(about.flesch)
    is_numeral = is_unknown & form.str.contains(_ROMAN_NUMERAL)
    counts_as_word = is_word(form) & ~is_numeral & ~is_letter
    is_function = is_function_word(pl.col("lemma"), lang) & ~is_unknown
    is_core = pl.col("lemma").is_in(about.core_words)
    is_sayable = (
        pl.col("bare").str.contains(r"\p{L}{5}")
        & form.str.contains("[^b-df-hj-np-tv-xz]")
        & ~pl.col("bare").str.contains(_UNSAYABLE)
        & ~pl.col("bare").str.contains(r"[^\p{Latin}-]" if about.flesch else r"[^\p{L}\p{M}-]")
        & ~pl.col("is_babble")
    )
    is_technical = pl.col("bare").str.contains(rf"^[\p{{Ll}}-]{{4,}}(?:{about.endings or '$.'})s?$")
    is_title = form.is_in(about.titles.split())
    is_shortened = form.is_in([*about.shortened, "etc", *([] if is_english else _ETC)])
    letters = pl.col("bare").str.len_chars()
    is_late = (pl.col("age") >= TERM_AGE).fill_null(is_technical) & (pl.col("capitalised") == 0)
    unspaced = form.str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
    table = (
        _looked_up(forms, lexicon)
        .lazy()
        .select(
            "form",
            "lemma",
            "entry",
            "is_compound",
            "age",
            "capitalised",
            is_word=counts_as_word,
            is_function=counts_as_word & is_function,
            is_core=is_core,
            is_minor=form.is_in(MINOR_WORDS if is_english else about.core_words),
            is_label=counts_as_word & (is_title | (is_unknown & is_shortened)),
            is_title=is_title,
            is_dot=form == ".",
            is_before_name=form.is_in(about.before_names.split()),
            is_sayable=is_sayable,
            is_technical=is_unknown & is_technical,
            # Late words that nobody is called, and those that look like no name either.
            is_late=is_late,
            is_term=is_late & (is_technical | (letters >= 9)),
            is_article=form.is_in(about.articles.split()),
            is_colon=form == ":",
            is_stop=form.str.contains("^[.!?]"),
            # Scripts without spaces have about two characters to a word.
            more_words=(unspaced // 2).clip(1) - 1,
            has_ending=form.str.contains("[a-z]{4}(?:[^'u]s|ed|ing|ly|al|ic)$"),
            is_number=~counts_as_word & form.str.contains(r"\p{N}"),
            is_symbol=form.str.contains(r"^[\p{Sm}\p{Co}\p{Cc}{}\\/#&%^@\ufffd]$"),
            # A capital after one of these may just be starting something.
            is_opening=form.str.contains(r"""^(?:["'“”„«»‹¿¡(\[:*_•|]|\p{Pd}+)$"""),
            syllables=syllables(form, lang) * counts_as_word,
        )
        .collect()
    )
    return table.with_columns(term=term_rows(table)) if is_english else table


def _capitalised(forms: pl.Series, ages: pl.Series, lang: str) -> pl.Series:
    """How often each is a name. Outside English it is all or nothing, and an early word is none."""
    if lang == "en":
        names = bundled("english_names")
        return names["capitalised"].gather(find(forms, names["form"])).fill_null(0)
    if not has_bundled(f"lemmas/{lang}"):
        return pl.zeros(len(forms), eager=True)
    table = bundled(f"lemmas/{lang}")
    is_name = table["is_name"].gather(find(forms, table["word"])).fill_null(False)
    return (is_name & (ages > EARLY_AGE).fill_null(True)).cast(pl.Float64)


def _looked_up(forms: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    lang, per_year = lexicon.lang, PER_YEAR[lexicon.unit]
    rows, lemmas, from_parts = lexicon.answers(forms)
    bare = forms.str.strip_suffix("'s")
    babble = np.zeros(len(forms), np.bool_)
    unknown = (rows.is_null() & (lang == "en")).arg_true()
    found = {}
    for at, spelling in zip(unknown.to_list(), forms[unknown].to_list(), strict=True):
        babble[at] = is_babble(spelling)
        if answer := respelled(spelling, lexicon, per_year):
            found[at] = answer
    for column, values in zip((rows, lemmas), zip(*found.values(), strict=True), strict=False):
        column.scatter(list(found), list(values))
    ages = (lexicon.entries["value"].gather(rows).cast(pl.Float64) / per_year).round(2)
    return pl.DataFrame(
        {
            "form": forms,
            "bare": bare,
            "lemma": lemmas,
            "entry": rows,
            "is_compound": from_parts,
            "age": ages,
            "capitalised": _capitalised(bare, ages, lang),
            "is_babble": babble,
        }
    )
