"""Dictionary lemmas, and which words are function words."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import reduce

import polars as pl

from lexage.data import bundled, has_bundled
from lexage.errors import require_one_of
from lexage.language.languages import language
from lexage.language.search import bundled_lookup, find

ENGLISH_CLITICS = re.compile(r"(?<=.)((?:n't|'(?:s|re|ve|ll|d|m)){1,4})$", re.IGNORECASE)
# Contractions whose first part is not spelled as the word is on its own.
_CONTRACTED = {
    "won't": "will",
    "can't": "can",
    "cannot": "can",
    "shan't": "shall",
    "ain't": "be",
    "tis": "it",
    "twas": "it",
    "gonna": "go",
    "wanna": "want",
    "gotta": "get",
}


def require_language(lang: str) -> None:
    if lang != "en":
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        require_one_of("language", lang, sorted(SUPPORTED_LANGUAGES))


def lemmatise(words: pl.Series, lang: str = "en") -> pl.Series:
    """The lemma of each normalised word."""
    listed, lemma_of = words.to_list(), lemmatiser(lang)
    lemmas = {word: word and lemma_of(word) for word in dict.fromkeys(listed)}
    return pl.Series(words.name, list(map(lemmas.get, listed)), pl.String)


def lemmatiser(lang: str) -> Callable[[str], str]:
    """A word that the dictionary lacks is its own lemma."""
    if lang == "en":
        return _english_lemma
    if not has_bundled(f"lemmas/{lang}"):
        return lambda form: unlisted_lemma(form, lang, lambda _: None)
    table = bundled_lookup(f"lemmas/{lang}")

    def listed(form: str) -> str | None:
        lemma: str | None = table.get(form)
        return None if lemma is None else lemma or form

    return lambda form: listed(form) or unlisted_lemma(form, lang, listed)


def unlisted_lemma(form: str, lang: str, listed: Callable[[str], str | None]) -> str:
    """For a form that `listed` has no lemma for. The lemmatiser comes last: it is slow to load."""
    about = language(lang)
    if form in about.elided or not any(map(str.isalpha, form)):
        return about.elided.get(form, form)
    if about.elision and re.fullmatch(f"(?:{about.elision})'", form):
        return next(filter(None, (listed(form[:-1] + vowel) for vowel in "oeai")), form)
    for spellings in about.respellings:
        respelled = reduce(lambda word, pair: word.replace(*pair), spellings.items(), form)
        if respelled != form and (lemma := listed(respelled)):
            return lemma
    for host in _without_pronouns(form, about.clitics):
        if (lemma := listed(host)) and (not form.isalpha() or lemma.endswith(("r", "re"))):
            return lemma
    from simplemma import lemmatize

    lemma = lemmatize(form, lang).lower().replace("_", "")
    if lemma == form and about.diminutives:
        stem = re.sub(f"(?<=....)(?:{about.diminutives})$", "", form)
        bases = (
            [stem + end for end in (form.removesuffix("s")[-1:], *"oae", "")]
            if stem != form
            else []
        )
        lemma = next(filter(None, map(listed, bases)), form)
    return listed(lemma) or lemma


def _without_pronouns(form: str, clitics: str) -> Iterator[str]:
    """The verb in dit-il, mangiarlo and dándome, less one pronoun at a time."""
    while clitics and (host := re.sub(f"(?<=..)(?:{clitics})$", "", form)) != form:
        unstressed = unicodedata.normalize("NFD", host).replace("\u0301", "")
        yield from (host, host + "e", unicodedata.normalize("NFC", unstressed))
        form = host


def _english_lemma(word: str) -> str:
    """A form with several readings (saw, building) takes the commonest."""
    lemmas = bundled_lookup("english_lemmas")
    form = _CONTRACTED.get(word, word)
    if "'" in form:
        form = ENGLISH_CLITICS.sub("", form)
    lemma: str = lemmas.get(form, form)
    if "-" in lemma and not _is_in_wordnet(lemma):  # old books write to-day and bed-rooms
        closed = form.replace("-", "")
        if _is_in_wordnet(closed := str(lemmas.get(closed, closed))):
            return closed
    return lemma


def _is_in_wordnet(lemma: str) -> bool:
    return bundled_lookup("wordnet").get(lemma) is not None


def is_function_word(lemmas: pl.Expr, lang: str) -> pl.Expr:
    """In a language with no list, every word is a content word."""
    if not (listed := language(lang).function_words):
        return pl.lit(False)
    return lemmas.is_in(listed) | (lemmas.str.len_chars() == 1)


def is_in_dictionary(lemmas: pl.Series, lang: str) -> pl.Series:
    if lang == "en":
        return find(lemmas, bundled("wordnet")["word"]).is_not_null()
    if has_bundled(f"lemmas/{lang}"):
        table = bundled(f"lemmas/{lang}")
        return table["share"].gather(find(lemmas, table["word"])).is_not_null()
    from simplemma import is_known

    return pl.Series([bool(lemma) and is_known(lemma, lang) for lemma in lemmas], dtype=pl.Boolean)
