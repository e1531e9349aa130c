"""The one tokeniser: words, numbers and punctuation, with sentence and paragraph starts."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.language.dictionary import is_real_word
from lexage.language.languages import language
from lexage.language.lemmas import is_in_dictionary
from lexage.language.lines import Shape, line_ends
from lexage.language.normalise import APOSTROPHES, HYPHENS, INVISIBLES, normalise

_LETTERS = rf"[\p{{L}}\p{{N}}](?:[{INVISIBLES}]*[\p{{L}}\p{{N}}\p{{M}}\u200c\u200d])*"
_STOPS = r"[.!?…。！？؟।]"
_BREAKS = r"[\n\r\u0085\u2028\u2029]"
_BROKEN = rf"[{HYPHENS}\u00ad-][ \t]*(?:\r\n|{_BREAKS})[ \t]*"
# Bounded, or each word of `a.b.c...` would be a search to its end.
_DOTTED = r"[A-Za-z0-9]+(?:[._+-][A-Za-z0-9]+){0,5}"
_DOMAIN = r"\.(?i-u:com|org|net|edu|gov|io|uk)(?-u:\b)"
_ADDRESS = "|".join(
    [
        r"(?i-u:(?:https?|ftp|file)://|www\.)\S*[\w/]",
        rf"(?:{_DOTTED})?@{_DOTTED}",
        rf"{_DOTTED}{_DOMAIN}(?:/\S*[\w/])?",
    ]
)
_PLAIN = "|".join(
    [
        r"[0-9]+(?:[.,:][0-9]+)+",
        r"(?:[A-Za-z]\.){2,}",  # U.S., e.g.
        rf"{_LETTERS}(?:[{INVISIBLES}]*(?:{_BROKEN}|['{APOSTROPHES}{HYPHENS}-]){_LETTERS})*",
        "--+",
        # A closing quotation mark stays with its stop: later it could not be told from an opening.
        rf"""{_STOPS}+["'”’»)\]]*""",
        rf"[^\s{INVISIBLES}]",
    ]
)


@dataclass(frozen=True)
class Tokens:
    """Some texts, end to end. Token `i` is `surfaces[ids[i]]`; the starts index `ids`."""

    surfaces: pl.Series
    ids: NDArray[np.uint32]
    follows_lower_case: NDArray[np.bool_]
    sentence_starts: NDArray[np.int64]
    paragraph_starts: NDArray[np.int64]
    text_starts: NDArray[np.int64]


def is_word(surfaces: pl.Expr) -> pl.Expr:
    """True of `dog`, `didn't` and `ice-cream`; false of numbers, addresses and punctuation."""
    return surfaces.str.contains(r"^\p{L}[^\p{N}./@]*$")


def tokenise(texts: pl.Series, lang: str = "en", *, ignore_case: bool = False) -> Tokens:
    """Hyphenated words and contractions stay whole, and words broken over lines are mended.

    An elided word is a token with its apostrophe, so l'albero is two.

    With `ignore_case`, prose has the same sentences in capitals, and `"Go!" he said` is two.
    """
    if texts.is_empty():
        starts = [np.zeros(0, np.int64)] * 3
        return Tokens(texts, np.zeros(0, np.uint32), np.zeros(0, np.bool_), *starts)
    # The added blank line ends each text's last paragraph.
    trimmed = texts.str.replace(rf"^[\s{INVISIBLES}]+", "").str.strip_chars_end()
    by_text = (trimmed + "\n\n").str.extract_all(rf"{_token_pattern(texts, lang)}|{_BREAKS}\s*")
    lengths = by_text.list.len().to_numpy().astype(np.int64)
    flat = by_text.explode()
    surfaces = flat.unique(maintain_order=True)
    ids = flat.cast(pl.Enum(surfaces)).to_physical().to_numpy()
    is_broken = surfaces.str.contains(rf"^\S+[ \t]*{_BREAKS}")
    broken = np.flatnonzero(is_broken.to_numpy()[ids]) if is_broken.any() else np.zeros(0, np.int64)
    surfaces, ids = _mended(surfaces, ids, is_broken.arg_true(), lang)
    surface_shapes = surfaces.to_frame("s").select(_shape(pl.col("s"), lang)).to_series().to_numpy()
    shapes = surface_shapes[ids]

    text_starts = np.cumsum(lengths) - lengths
    kept = np.flatnonzero(shapes < Shape.LINE_BREAK)
    breaks = np.flatnonzero(shapes >= Shape.LINE_BREAK)
    # A word takes a space too.
    widths = surfaces.str.len_chars() + surfaces.str.contains(r"^\w")
    ends_paragraph, leads_on = line_ends(
        shapes, widths.to_numpy()[ids], breaks, broken, text_starts
    )
    line_starts = np.append(0, breaks[:-1] - np.arange(len(breaks) - 1))
    starts_paragraph, starts_sentence = np.zeros((2, len(kept) + 1), np.bool_)
    starts_paragraph[line_starts[np.roll(ends_paragraph, 1)]] = True
    starts_sentence[line_starts[np.roll(ends_paragraph & ~(leads_on & ignore_case), 1)]] = True
    starts_paragraph = starts_paragraph[:-1]
    shapes = shapes[kept]
    before, two_before = np.roll(shapes, 1), np.roll(shapes, 2)
    starts_sentence = (
        starts_sentence[:-1]
        | (before == Shape.STOP)
        | ((before == Shape.FULL_STOP) & (two_before != Shape.ABBREVIATION))
        | ((before == Shape.WEAK_STOP) & ((shapes != Shape.LOWER_CASE) | ignore_case))
    )
    is_visible = surface_shapes < Shape.LINE_BREAK
    return Tokens(
        surfaces=surfaces.filter(is_visible),
        ids=(np.cumsum(is_visible) - 1).astype(np.uint32)[ids[kept]],
        follows_lower_case=(before == Shape.LOWER_CASE) & ~starts_paragraph,
        sentence_starts=np.flatnonzero(starts_sentence),
        paragraph_starts=np.flatnonzero(starts_paragraph),
        text_starts=np.searchsorted(kept, text_starts),
    )


def token_spans(
    texts: pl.Series, at: NDArray[np.int64] | slice = slice(None), lang: str = "en"
) -> tuple[NDArray[np.int64], NDArray[np.int64], pl.Series]:
    """Where `tokenise`'s tokens start and end in their texts, in characters, and what is there."""
    # Each token with the white space before it.
    by_text = texts.str.extract_all(rf"[\s{INVISIBLES}]*(?:{_token_pattern(texts, lang)})")
    parts = by_text.explode(empty_as_null=False)
    passed = np.append(0, np.cumsum(parts.str.len_chars().to_numpy(), dtype=np.int64))
    counts = by_text.list.len().to_numpy().astype(np.int64)
    ends = (passed[1:] - np.repeat(passed[np.cumsum(counts) - counts], counts))[at]
    spelled = parts[at].str.replace(rf"^[\s{INVISIBLES}]+", "")
    return ends - spelled.str.len_chars().to_numpy(), ends, spelled


def _token_pattern(texts: pl.Series, lang: str) -> str:
    # Looking for addresses at every word is half as slow again, and most books have none.
    has_address = texts.str.contains(rf"@|://|(?i-u:www\.)|{_DOMAIN}").any()
    about = language(lang)
    elided = f"(?i:{about.elision})['{APOSTROPHES}]" if about.elision else ""
    return "|".join(filter(None, [_ADDRESS * has_address, about.tokens, elided, _PLAIN]))


def _mended(
    surfaces: pl.Series, ids: NDArray[np.uint32], broken: pl.Series, lang: str
) -> tuple[pl.Series, NDArray[np.uint32]]:
    """A hyphen at a line's end stays only where the word needs it: well-known, not doc-tor."""
    if broken.is_empty():
        return surfaces, ids

    def is_known(words: pl.Series) -> pl.Series:
        return is_real_word(pl.select(normalise(pl.lit(words))).to_series(), lang)

    words = surfaces[broken]
    left, right = words.str.extract_groups(rf"([\w\u00ad]*){_BROKEN}(\w*)").struct.unnest()
    keeps_hyphen = (
        (is_known(left) & is_known(right) & ~is_known(left + right))
        | is_in_dictionary((left + "-" + right).str.to_lowercase(), lang)
        | (left.str.tail(1) + right.str.head(1)).str.contains(r"\p{N}|\p{Ll}\p{Lu}")
    ).fill_null(False)
    closed, hyphenated = words.str.replace_all(_BROKEN, ""), words.str.replace_all(r"\s", "")
    mended = surfaces.clone().scatter(broken, hyphenated.zip_with(keeps_hyphen, closed))
    surfaces = mended.unique(maintain_order=True)
    return surfaces, mended.cast(pl.Enum(surfaces)).to_physical().to_numpy()[ids]


def _shape(surface: pl.Expr, lang: str) -> pl.Expr:
    about = language(lang)
    is_initial = surface.str.contains(r"^\p{L}\p{M}*$")
    is_initial &= ~surface.str.normalize("NFC").is_in(about.last_letters.split())
    if about.has_ordinal_stops:
        is_initial |= surface.str.contains("^[0-9]{1,2}$")
    cases = {
        Shape.BLANK_LINE: surface.str.count_matches(rf"\r\n|{_BREAKS}") > 1,
        Shape.LINE_BREAK: surface.str.contains(rf"^{_BREAKS}"),
        Shape.FULL_STOP: surface == ".",
        Shape.WEAK_STOP: surface.str.contains(rf"""^(?:\.\.|…|{_STOPS}+["'”’»)\]])"""),
        Shape.STOP: surface.str.contains(rf"^{_STOPS}[^,;]*$"),
        Shape.ABBREVIATION: is_initial | normalise(surface).is_in(about.shortened),
        Shape.PAUSE: surface.str.contains(r"^[,;:\p{Pd}]"),
        Shape.LOWER_CASE: surface.str.contains(r"^\p{Ll}"),
    }
    shapes = (pl.when(holds).then(int(shape)) for shape, holds in cases.items())
    return pl.coalesce(*shapes, int(Shape.OTHER)).cast(pl.UInt8)
