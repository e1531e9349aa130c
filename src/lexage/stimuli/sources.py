"""What to cite for each variable."""

from importlib.metadata import version

import polars as pl

from lexage.stimuli.catalogue import Catalogue

_WORDFREQ = "Speer (2022), wordfreq 3"
_RATINGS = {
    "en": "Kuperman, Stadthagen-Gonzalez & Brysbaert (2012); Scott et al. (2019); "
    "Cortese & Khanna; Schock et al.; Bird et al.; Stadthagen-Gonzalez & Davis (2006); "
    "Gilhooly & Logie (1980); Morrison et al. (1997)",
    "it": "Montefinese et al. (2019)",
    "de": "Birchenough et al. (2017); MultiPic; Schröder et al. (2012)",
    "fr": "Lachaud (2007)",
    "es": "Alonso et al. (2015), and ratings of verbs",
    "nl": "Brysbaert et al. (2014)",
}


def sources(catalogue: Catalogue, variables: list[str], has_ratings: bool) -> pl.DataFrame:
    """`variable` and `source`."""
    lang, program = catalogue.lang, f"lexage {version('lexage')}"
    known = {
        "zipf": _WORDFREQ,
        "lemma_zipf": f"{_WORDFREQ}, summed by lemma",
        "letters": f"counted by {program}",
        "syllables": f"estimated from spelling by {program}",
        "old20": f"Yarkoni, Balota & Yap (2008), among the commonest words of {_WORDFREQ}",
        "pos": "spaCy's en_core_web_lg (Explosion) on open corpora; WordNet 3.0 (Princeton)"
        if lang == "en"
        else "Open Multilingual Wordnet (Bond & Foster 2013)",
    }
    if lexicon := catalogue.lexicon:
        made = lexicon.provenance.get("ratings") or {}
        estimates = f"{program}'s estimates, from {made.get('path') or 'ratings of your choice'}"
        if catalogue.is_bundled:
            estimates = (
                f"{program}'s estimates (non-commercial), from the ratings of {_RATINGS[lang]}"
            )
        known[lexicon.measure] = "your ratings; for any other word, " * has_ratings + estimates
    known |= {
        name: f"{table.source}, column {column}" for name, (table, column) in catalogue.own.items()
    }
    rows = [(name, known[name]) for name in dict.fromkeys(variables) if name in known]
    return pl.DataFrame([*rows, ("matching", program)], ["variable", "source"], orient="row")
