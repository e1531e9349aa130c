"""Dictionary lemmas, and which words are function words."""

import re
from collections.abc import Callable

import polars as pl

from lexage.data import bundled
from lexage.errors import require_one_of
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


# Everything that the paper's tagging would not call a noun, verb, adjective or adverb.
ENGLISH_FUNCTION_WORDS = """
a an the this that these those each every either neither some any no all both another such i me
my mine myself you your yours yourself yourselves he him his himself she her hers herself it its
itself we us our ours ourselves they them their theirs themselves oneself thou thee thy thine
thyself ye ya em who whom whose which what whoever whomever whatever whichever when where why
how whenever wherever somebody someone something anybody anyone anything nobody none nothing
everybody everyone everything be have do can could may might must shall should will would ought
not there and or but nor if because although though while whilst whereas whether unless until
till since as than so yet lest about above across after against along amid amidst among amongst
around at before behind below beneath beside besides between beyond by despite down during
except for from in into near of off on onto out over per through throughout to toward towards
under underneath unto up upon versus via with within without one two three four five six seven
eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion oh ah aha
eh er erm um uh hm hmm mm mhm mm-hm uh-huh huh ooh yes yeah yep nope okay ok
""".split()


# Those that a child needs for any sentence at all.
CORE_FUNCTION_WORDS = """
a an the this that these those each every some any no all both another i me my mine myself you
your yours yourself yourselves he him his himself she her hers herself it its itself we us our
ours ourselves they them their theirs themselves who whose which what when where why how somebody
someone something anybody anyone anything nobody none nothing everybody everyone everything be
have do can could may might must shall should will would not there and or but if because while
until as than so about after at before behind by down for from in into near of off on onto out
over through to under up with without one two three four five six seven eight nine ten oh yes
okay ok nor neither either whom such yet since though although unless whether above across against
along among around below beneath beside between during inside towards toward upon within
""".split()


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
    from simplemma import lemmatize

    return lambda word: lemmatize(word, lang).lower() if word else word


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
    """Only English has a list. In other languages every word is a content word."""
    if lang != "en":
        return pl.lit(False)
    return lemmas.is_in(ENGLISH_FUNCTION_WORDS) | (lemmas.str.len_chars() == 1)


def is_in_dictionary(lemmas: pl.Series, lang: str) -> pl.Series:
    if lang == "en":
        return find(lemmas, bundled("wordnet")["word"]).is_not_null()
    from simplemma import is_known

    return pl.Series([bool(lemma) and is_known(lemma, lang) for lemma in lemmas], dtype=pl.Boolean)
