"""The commonest reading of a form that has several, judged from frequencies alone.

Italian pesca is a peach, or a form of pescare. The other forms of pescare say how often its third
person should occur. Pesca is far commoner than that, so it is a word of its own. Resta is not.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterator

import polars as pl

from lexage.language.languages import language

# A form is a word of its own if it is this much commoner than expected as an inflection.
SURPLUS, CLOSE = 2, 4
FEWEST_EXAMPLES, SHORTEST_STEM = 40, 3
# A lemma with this many forms may have more that the lemmatiser files under another.
LARGE_PARADIGM = 10
MOST_LEMMAS = 60_000

Readings = dict[str, set[str]]


def commonest_readings(
    forms: pl.DataFrame, vouched: Collection[str], lang: str, *, guess: bool = False
) -> pl.DataFrame:
    """`forms` has `word` and `form_share`. Adds `lemma`, which is null if there is no reading.

    `vouched` are lemmas, whether or not the lemmatiser lists them. `guess` may overrule it
    for an inflection, which is of use only if the choice is stored.
    """
    listed, guessed = _readings(forms["word"].to_list(), vouched, lang, guess)
    rows = [
        (form, lemma, ">".join(_slot(form, lemma)), readings is listed)
        for readings in (listed, guessed)
        for form, lemmas in readings.items()
        for lemma in lemmas
    ]
    schema = dict.fromkeys(["word", "lemma", "slot"], pl.String) | {"is_listed": pl.Boolean}
    readings = pl.DataFrame(rows, schema, orient="row").join(forms, on="word")
    # In whole numbers, so that the order of the additions cannot matter.
    share = (pl.col("form_share") * 1e11).cast(pl.Int64)
    is_listed = pl.col("is_listed")
    readings = readings.with_columns(part=is_listed * share // is_listed.sum().over("word") ** 2)
    readings = readings.with_columns(others=pl.sum("part").over("lemma") - pl.col("part"))
    ratio = (share / pl.col("others")).filter(is_listed & (pl.col("others") > 0))
    usual = pl.when(ratio.len() >= FEWEST_EXAMPLES).then(ratio.median()).otherwise(1).over("slot")
    surplus = pl.when(pl.col("word") == pl.col("lemma")).then(share / SURPLUS)
    expected = pl.max_horizontal(usual * pl.col("others"), surplus)
    # A guess counts only if it fits, and the listed readings are far too rare: ratones, ratonar.
    fits = (expected / share).is_between(1 / CLOSE, CLOSE)
    expected = pl.when(is_listed).then(expected).when(fits).then(share / CLOSE**2).otherwise(-1)
    ranked = readings.sort(expected, "lemma", descending=True)
    chosen = ranked.unique("word", keep="first").select("word", "lemma")
    return forms.join(chosen, on="word", how="left", maintain_order="left")


def lemma_shares(read: pl.DataFrame) -> pl.DataFrame:
    """The commonest lemmas as `word`, each with the `share` of all the forms read as it."""
    total = (pl.col("form_share") * 1e11).cast(pl.Int64).sum() / 1e11
    shares = read.drop_nulls().group_by(word="lemma").agg(share=total.round_sig_figs(2))
    return shares.sort("share", "word", descending=True).head(MOST_LEMMAS)


def _readings(
    forms: list[str], vouched: Collection[str], lang: str, guess: bool
) -> tuple[Readings, Readings]:
    """The likely lemmas of each form; and with `guess`, others that its ending allows."""
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

    listed = DEFAULT_DICTIONARY_FACTORY.get_dictionary(lang)
    has_capitals = language(lang).capitalises_nouns
    readings = {
        form: {
            lemma.lower().replace("_", "")  # Dutch has op_vangen
            for spelling in ((form, form.capitalize()) if has_capitals else (form,))
            if (lemma := listed.get(spelling)) and (has_capitals or lemma == lemma.lower())
        }
        for form in forms
    }
    sizes = Counter(lemma for lemmas in readings.values() for lemma in lemmas)
    large = {lemma for lemma, size in sizes.items() if size >= LARGE_PARADIGM}
    endings = Endings((f, lemma) for f, lemmas in readings.items() for lemma in lemmas & large)
    pairs = ((form, lemma) for form, lemmas in readings.items() for lemma in lemmas)
    any_endings = Endings(pairs) if guess else None
    every, grammar, guessed = {*vouched, *sizes}, set(language(lang).function_words), {}
    for form, lemmas in readings.items():
        if form in every:
            lemmas |= {form} | large.intersection(endings.lemmas(form))
        elif any_endings and lemmas and lemmas <= large:
            guessed[form] = every.intersection(any_endings.lemmas(form)) - lemmas - grammar
    return readings, guessed


class Endings:
    """The usual ways in which the `examples`, each a form and its lemma, differ."""

    def __init__(self, examples: Iterator[tuple[str, str]]) -> None:
        self.replacements: dict[str, list[str]] = {}
        slots = Counter(_slot(form, lemma) for form, lemma in examples if form != lemma)
        for (ending, replacement), count in sorted(slots.items(), key=lambda s: (-s[1], s[0])):
            if count >= FEWEST_EXAMPLES:
                self.replacements.setdefault(ending, []).append(replacement)

    def lemmas(self, form: str) -> Iterator[str]:
        """What the form's lemma would be by each of those ways, real or not."""
        for stem in range(SHORTEST_STEM - 1, len(form)):
            for replacement in self.replacements.get(form[stem:], ()):
                yield form[:stem] + replacement


def _slot(form: str, lemma: str) -> tuple[str, str]:
    """Their endings, from the last letter that they share: a and are for resta and restare."""
    stem = max(len(os.path.commonprefix([form, lemma])) - 1, 0)  # noqa: RUF071
    return form[stem:], lemma[stem:]
