"""Counting syllables."""

import polars as pl

_CONSONANT = "[b-df-hj-np-tv-xz]"
# Spellings in which a run of vowels is no syllable, and in which it is two.
_SILENT = (
    rf"[aeiouy]{_CONSONANT}*[b-df-hjkmnp-tv-xz]e\b",  # make
    r"[aeiouy][lrw]?les?\b",  # whole, but not table
    rf"[aeiouy]{_CONSONANT}*(?:[bdfjkmnp-rtvw]|[gpt]h)es\b",  # makes, but not boxes
    rf"[aeiouy]{_CONSONANT}*[bcf-hjkmnpqsv-xz]ed\b|[aeiouy][lrw]?[lr]ed\b",  # asked, not wanted
    r"[aeiouy][a-z]*[gq]ue[ds]?\b",  # tongue
    rf"[aeiouy]{_CONSONANT}{{1,2}}e(?:ly|ments?|ful|fully|less|ness)\b",  # lately
    r"\b(?:some|there|where|home|fire|life|house|fore)[bcdfhklmnpqstw][a-z]{2}|\bevery|e're\b",
)
_SPLIT = (
    r"[^cghlnstx]io|[^cglst]ia|\bli[ao]|[cgst]i(?:at|o\b)|iu|[^gq]u[ao]|eo[^pu]",  # radio, lion
    r"[aeiouy]ing|[aeiou]y[aeiou][a-z]*[^ds]\b|[aeiou]ye[r]",  # going, player
    rf"[aeiouy]{_CONSONANT}+(?:ie(?:r|rs|st)|ea|eas)\b|iet|scien|creat[ei]|[^gq]ue[lnt]",
    rf"(?:sm|thm)s?\b|[dsz]n't|{_CONSONANT}(?:[bcdfgkptz])le(?:ment|ness)|(?:[sxz]|[cs]h)'s\b",
)


# In other languages a syllable is one of these groups of vowels, whichever matches first.
_NUCLEI = {
    "it": "[iuy]{0,2}(?:[aàeè]u|[aeoàèéòó]i?)|[iu]*[iuìíùúy]",
    "es": r"[iuü]?[aeoáéó](?:[iu]|y\b)?|[gq][uü]í|[iuü]?[iuü]|[íú]|y\b",
    "de": "qu[aeiäo]|ie|[ae][iuy]|äu|aa|ee|oo|ou|[aeiouyäöüé]",
    "nl": "[ao][ao]i|oei|[ei]eu|eau|aa|ee|oo|uu|i[ej]|oe|[aeo][iuy]|ui|qu[aeio]|[aeiouyà-ü]",
    "fr": (
        "[gq]u[aeiouyéèêâ]u?|(?:ou|[iuy])?(?:eau|e?oi|[oœ]eu|[aeoœ][iîuûùy]|[aeioàâéèêîôœ])"
        "|[uûùyëïü]"
    ),
}
# Two vowels that those groups would join. Italian seldom writes its stress, so this is a guess.
_MORE = {
    "it": (
        r"(?:log|graf|[a-z]{3}er|pat|nom)i[ae]\b|\b(?:[bdmprstvz]?i[aeio]|[dst]u[aeo])\b"
        r"|\bpaur"
    ),
    "fr": r"[bcdfgptv][lr](?:i|ou|u)(?:[aoéèê]|e[rnztlu])|\bpays",
}
# A vowel that is not said.
_FEWER = {"fr": r"(?:[^aeiouyèêœ]|[gqe]u|[aeo]i)es?\b|[ao]ient\b|[èi]rent\b"}


def syllables(words: pl.Expr, lang: str = "en") -> pl.Expr:
    """Estimated from normalised spelling. Without rules for the language, runs of vowels."""
    if lang in _NUCLEI:
        count = words.str.count_matches(_NUCLEI[lang]).cast(pl.Int32)
        for step, by_language in ((1, _MORE), (-1, _FEWER)):
            if lang in by_language:
                count += step * words.str.count_matches(by_language[lang]).cast(pl.Int32)
        # An elided word has lost a vowel, and may have none left.
        return count.clip((~words.str.ends_with("'")).cast(pl.Int32))
    if lang != "en":
        plain = words.str.normalize("NFD").str.replace_all(r"\p{M}", "")
        return plain.str.count_matches("[aeiouyæøœıаеиоуыэюяієαεηιουω]+").clip(1).cast(pl.Int32)
    count = words.str.count_matches("[aeiouyà-æè-ïò-öù-ü]+").cast(pl.Int32)
    for step, patterns in ((-1, _SILENT), (1, _SPLIT)):
        for pattern in patterns:
            count += step * words.str.count_matches(pattern).cast(pl.Int32)
    return count.clip(1)
