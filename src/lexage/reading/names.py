"""Which tokens are names: from their capitals, the rest of their text, and a list."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.language.languages import language
from lexage.language.tokens import Tokens
from lexage.reading.vocabulary import Case

# How often a form must be a name elsewhere to be taken for one where capitals say nothing.
# Names start sentences far more often than other words do.
AT_START, ELSEWHERE = 0.25, 0.55

Flags = NDArray[np.bool_]


class Names(NamedTuple):
    """Each has an item for each token."""

    is_name: Flags
    is_sure: Flags  # its capital, or a title before it, says so
    is_caseless: Flags  # capitalised, but in ALL CAPS or Title Case


def find_names(tokens: Tokens, types: pl.DataFrame, lang: str) -> Names:
    ids = tokens.ids
    kind = {column.name: column.to_numpy() for column in types if column.dtype != pl.String}
    case, is_word, is_unknown = kind["case"], kind["is_word"], np.isnan(kind["age"])
    could_be = is_word & ~kind["is_function"] & (case >= Case.CAPITALISED)
    nouns_too = language(lang).capitalises_nouns
    at = np.flatnonzero(could_be[ids])
    text = _owners(tokens.text_starts, at)
    first, last = tokens.text_starts[text], np.append(tokens.text_starts[1:], len(ids))[text] - 1
    after, own, before, earlier = (ids[(at - back).clip(first, last)] for back in range(-1, 3))
    keys = kind["key"][own] + text.astype(np.uint64)

    shows_case = is_word & np.isin(case, (Case.LOWER, Case.MIXED)) & ~kind["is_minor"]
    sentence = _owners(tokens.sentence_starts, at)
    is_plain = np.logical_or.reduceat(shows_case[ids], tokens.sentence_starts)[sentence]
    first_words = _opens(tokens, is_word)
    opens = first_words[at] | kind["is_opening"][before]
    is_titled = kind["is_title"][before] | (kind["is_title"][earlier] & kind["is_dot"][before])
    # Worksheets write Photosynthesis and the Xylem. Those are words, unless part of a longer name.
    is_alone = (~could_be[after] | (at == last)) & (~could_be[before] | first_words[at - 1])
    is_term = is_alone & (
        kind["is_term"][own] | (kind["is_late"][own] & kind["is_article"][before])
    )
    if nouns_too:  # a known word is a name only after a title, and an article marks a noun
        is_noun = kind["is_technical"][own] | kind["is_article"][before]
        is_term = ~is_unknown[own] | (is_noun & (kind["capitalised"][own] == 0))
        is_titled |= kind["is_before_name"][before] & ~kind["is_article"][earlier] & ~opens
    is_sure = (is_titled | (is_plain & (case[own] == Case.CAPITALISED) & ~is_term)) & ~opens
    is_sure |= case[own] == Case.MIXED

    is_likely_place = opens | kind["is_before_name"][before]
    is_likely = kind["capitalised"][own] >= np.where(is_likely_place, AT_START, ELSEWHERE)
    is_strange = is_unknown[own] & ~kind["is_technical"][own] & ~(is_term & nouns_too)
    is_likely |= is_strange & (is_likely_place | is_plain)
    # What opens sentences again and again may be a character, or a speaker in a play.
    is_character = opens & ((kind["capitalised"][own] > 0) | kind["is_colon"][after])
    is_likely |= _counts(keys, keys[is_character]) > 1

    # A name stays one throughout its text, unless that has it more often in lower case.
    is_name = _counts(keys, keys[is_sure | is_likely]) > 0
    in_doubt = np.isin(kind["key"], kind["key"][own[is_name & ~is_sure]])
    small = np.flatnonzero((in_doubt & (case == Case.LOWER))[ids])
    small_keys = kind["key"][ids[small]] + _owners(tokens.text_starts, small).astype(np.uint64)
    is_name &= is_sure | (_counts(keys, keys[is_sure]) >= _counts(keys, small_keys))

    flags = np.zeros((3, len(ids)), np.bool_)
    flags[:, at] = is_name, is_sure, ~is_plain
    return Names(flags[0] | kind["is_label"][ids], flags[1], flags[2])


def _opens(tokens: Tokens, is_word: Flags) -> Flags:
    """The first word of each sentence and paragraph."""
    starts = np.concatenate([tokens.sentence_starts, tokens.paragraph_starts])
    words = np.append(np.flatnonzero(is_word[tokens.ids]), len(tokens.ids))
    opens = np.zeros(len(tokens.ids) + 1, np.bool_)
    opens[words[np.searchsorted(words, starts)]] = True
    return opens


def _owners(starts: NDArray[np.int64], places: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.searchsorted(starts, places, "right") - 1


def _counts(keys: NDArray[np.uint64], among: NDArray[np.uint64]) -> NDArray[np.int64]:
    among = np.sort(among)
    return np.searchsorted(among, keys, "right") - np.searchsorted(among, keys)
