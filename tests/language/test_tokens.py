import textwrap

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexage.language.normalise import INVISIBLES, normalise
from lexage.language.tokens import is_word, token_spans, tokenise


def units(texts, starts="sentence_starts"):
    tokens = tokenise(pl.Series([texts] if isinstance(texts, str) else texts))
    surfaces = np.array(tokens.surfaces[tokens.ids].to_list(), dtype=object)
    return [" ".join(unit) for unit in np.split(surfaces, getattr(tokens, starts)[1:])]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("didn’t dog's ice-cream", "didn’t dog's ice-cream"),
        ("well—no, yes--maybe", "well — no , yes -- maybe"),
        ("ask j.doe@ex.co.uk, @jo or ex.org/a.", "ask j.doe@ex.co.uk , @jo or ex.org/a ."),
        ("the U.S. team", "the U.S. team"),
        ("a doc-\ntor, won\u00ad\r\nderful Eliza- \n beth", "a doctor , wonderful Elizabeth"),
        ("well-\nknown dog-\nresistant mother-in-\nlaw", "well-known dog-resistant mother-in-law"),
        ("mid-\ndle-sized", "middle-sized"),
        ("PHYSI-\nCIAN in 1990-\n95", "PHYSICIAN in 1990-95"),
        ("'quoted' _italic_", "' quoted ' _ italic _"),
        ("pay 1,000.50 at 3:30", "pay 1,000.50 at 3:30"),
        ("see https://example.org/a.b, then", "see https://example.org/a.b , then"),
        ("cafe\u0301 won\u00adder", "cafe\u0301 won\u00adder"),
    ],
)
def test_words_stay_whole(text, tokens):
    assert units(text) == [tokens]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It ran. It hid! Why? No.", ["It ran .", "It hid !", "Why ?", "No ."]),
        ("it ran. it hid.", ["it ran .", "it hid ."]),
        ("Mr. J. Smith came, e.g. today.", ["Mr . J . Smith came , e.g. today ."]),
        ('"Go!" he said. "Now." So I.', ['" Go !" he said .', '" Now ."', "So I ."]),
        ("Well... maybe... No.", ["Well ... maybe ...", "No ."]),
        ("no stops here\nnor here", ["no stops here", "nor here"]),
    ],
)
def test_sentences(text, sentences):
    assert units(text) == sentences


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_hard_wrapping_changes_nothing(line_end, between):
    paragraphs = [
        "The fox went down to the river to drink, and saw a heron there. It stood on one leg.",
        "Nobody spoke for a while, until the heron grew tired of being watched and flew away.",
    ]
    wrapped = between.join(textwrap.fill(p, 27) for p in paragraphs).replace("\n", line_end)
    for starts in ("sentence_starts", "paragraph_starts"):
        assert units(wrapped, starts) == units("\n".join(paragraphs), starts)


@given(st.lists(st.text(st.sampled_from("aZé1'’-.,!\" \n\r\u00ad\ufeff😀")), min_size=1))
def test_only_white_space_is_lost_and_boundaries_nest(texts):
    def visible(text):
        return "".join(c for c in text if not c.isspace() and c not in INVISIBLES + "-")

    assert list(map(visible, units(texts, "text_starts"))) == list(map(visible, texts))
    tokens = tokenise(pl.Series(texts))
    starts = set(tokens.text_starts) - {len(tokens.ids)}
    assert starts <= set(tokens.paragraph_starts) <= set(tokens.sentence_starts)


@given(st.lists(st.text(st.sampled_from("aZé1'’-.@,!\" \n\r\u00ad\ufeff😀")), min_size=1))
def test_offsets_slice_back(texts):
    def letters(text):
        return "".join(c for c in text if not c.isspace() and c not in INVISIBLES + "-")

    tokens, (starts, ends, spelled) = tokenise(pl.Series(texts)), token_spans(pl.Series(texts))
    owners = np.searchsorted(tokens.text_starts, np.arange(len(starts)), "right") - 1
    sliced = [texts[i][start:end] for i, start, end in zip(owners, starts, ends, strict=True)]
    assert list(map(letters, sliced)) == list(map(letters, tokens.surfaces[tokens.ids]))
    assert sliced == spelled.to_list()
    assert all(part and part == part.strip() for part in sliced)


def test_a_heading_in_wrapped_text_is_a_sentence():
    body = "The fox went down to the river to drink, and saw a heron standing there on one leg."
    wrapped = f"Foxes\n{textwrap.fill(body, 30)}"
    assert units(wrapped) == units(f"Foxes\n\n{body}")


def test_normaliser():
    raw = pl.Series([" Didn’t ", "ﬁsh", "CAFE\u0301", "ice\u00a0 cream", "co‑op", "won\u00adder"])
    normalised = pl.select(normalise(pl.lit(raw))).to_series().to_list()
    assert normalised == ["didn't", "fish", "café", "ice cream", "co-op", "wonder"]


def test_numbers_addresses_and_punctuation_are_not_words():
    surfaces = pl.Series(["dog", "l'eau", "3", "b12", "www.example.org", "!", "😀"])
    assert surfaces.filter(pl.select(is_word(pl.lit(surfaces))).to_series()).to_list() == [
        "dog",
        "l'eau",
    ]
