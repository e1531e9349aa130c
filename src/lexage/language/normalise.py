"""The one normaliser. Corpora, ratings and looked-up words all pass through it."""

import polars as pl

APOSTROPHES = "’‘ʼ´`′"
HYPHENS = "‐‑"
# Soft hyphen, zero-width space, word joiner and byte-order mark.
INVISIBLES = "\u00ad\u200b\u2060\ufeff"

_PLAIN = (
    dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | dict.fromkeys(INVISIBLES, "")
)


def normalise(words: pl.Expr) -> pl.Expr:
    """Lower case, Unicode NFKC, plain apostrophes and hyphens, single spaces. Accents stay."""
    plain = words.str.replace_many(_PLAIN).str.normalize("NFKC").str.to_lowercase()
    plain = plain.str.replace_all("i\u0307", "i", literal=True)  # from Turkish İ
    return plain.str.replace_all(r"\s+", " ").str.strip_chars()
