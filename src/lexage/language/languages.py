"""What differs between languages, as data. One that is not described here gets the defaults."""

from dataclasses import dataclass, field
from functools import cached_property

from lexage.language import function_words


@dataclass(frozen=True)
class Language:
    """Lists of words are text, parted by spaces."""

    name: str = ""
    grammar: str = "|"  # as in `function_words`
    core_content: str = ""  # as needed as the core function words
    articles: str = ""
    titles: str = "mr mrs dr prof st"  # abbreviated, before a name
    before_names: str = ""
    # A full stop after one of these, or after a title, ends no sentence.
    abbreviations: str = "vs cf fig vol pp al ca"
    last_letters: str = "I i"  # one-letter words that may end a sentence, and so are no initials
    has_ordinal_stops: bool = False  # am 3. Mai
    # A pattern for what stands before an apostrophe as a word of its own, and some of those words.
    elision: str = ""
    elided: dict[str, str] = field(default_factory=dict)
    tokens: str = ""  # a pattern for others that hold a stop
    # Other ways to type a word, and the usual way.
    respellings: tuple[dict[str, str], ...] = ()
    clitics: str = ""  # a pattern for a pronoun at the end of a verb
    diminutives: str = ""  # a pattern for those endings, and for superlatives'
    # A pattern for the endings of learned words, which names seldom have.
    endings: str = ""
    # What may stand between the parts of a compound, if compounds are written as one word.
    links: tuple[str, ...] = ()
    capitalises_nouns: bool = False
    # Reading ease: the constant, and the weights of words per sentence and syllables per word.
    flesch: tuple[float, float, float] | None = None

    @cached_property
    def function_words(self) -> list[str]:
        return self.grammar.replace("|", " ").split()

    @cached_property
    def shortened(self) -> list[str]:
        return [*self.titles.split(), *self.abbreviations.split()]

    @cached_property
    def core_words(self) -> list[str]:
        return [*self.grammar.partition("|")[0].split(), *self.core_content.split()]


def _before_apostrophe(words: str) -> dict[str, str]:
    """`l(o)` gives lo for l'."""
    pairs = (word.removesuffix(")").split("(") for word in words.split())
    return {f"{stem}'": stem + lost for stem, lost in pairs}


LANGUAGES = {
    "en": Language(
        "English",
        function_words.ENGLISH,
        core_content="inside",
        articles="the a an",
        titles="mr mrs ms messrs mme mlle dr prof rev st capt lt sgt",
        before_names="miss sir madam uncle aunt auntie called named",
        abbreviations="sr jr col gen gov mt vs cf fig figs eq vol pp al approx ca inc ltd viz",
        endings=(
            "[st]ion|ity|ities|ism|[oy]sis|itis|[ae]mia|ology|graphy|ase|ome|cyte|kine|oid"
            "|[a-z]{3}(?:at|i[sz])(?:e|ed|ing|or)|ical|[eo][nmrtp]ic|ous|ive|ment|ness|[ae]nce"
            "|[ai]ble|(?:al|ed|ing|ous|ive|ent)ly"
        ),
        flesch=(206.835, 1.015, 84.6),  # Flesch (1948)
    ),
    "it": Language(
        "Italiano",
        function_words.ITALIAN,
        articles="il lo la i gli le un uno una l' un'",
        titles="sig sig.ra sig.na dott.ssa prof.ssa sigg dott dr prof avv ing mons mr mrs",
        before_names="signor signore signora signorina zio zia don san",
        abbreviations="pag pagg cap fig vol cfr es ca sec",
        last_letters="è È",
        # Any word may lose its last vowel: l'albero, dov'è, vent'anni.
        elision="[a-zà-ù\u0300\u0301]*[b-df-hj-np-tv-z]",
        elided=_before_apostrophe(
            "l(o) d(i) c(i) m(i) t(i) s(i) v(i) n(e) gl(i) ch(e) un(a) anch(e) com(e) cos(a) "
            "dov(e) senz(a) vent(i) trent(a) ott(o) sett(e) qualch(e)"
        ),
        tokens=r"(?i:sig\.[rn]a|(?:dott|prof)\.ssa)",
        respellings=({"a'": "à", "e'": "è", "i'": "ì", "o'": "ò", "u'": "ù"}, {"e'": "é"}),
        clitics="gli|glie|l[oaie]|ne|[mtscv][ie]",
        diminutives="h?(?:issim|in|ett|ell|ucci|ott)[oaie]",
        endings="zion[ei]|ità|ism[oi]|osi|logi[ae]|grafi[ae]|ment[eoi]|izza[rt][aeio]|bil[ei]",
        flesch=(206, 1, 65),  # Franchina & Vacca (1972)
    ),
    "de": Language(
        "Deutsch",
        function_words.GERMAN,
        articles="der die das den dem des ein eine einen einem einer eines im zum zur vom beim",
        titles="dr prof hr fr frl st mr mrs",
        before_names="herr herrn frau fräulein onkel tante namens",
        abbreviations="bzw ca nr vgl ggf evtl inkl abb bd jh mio mrd sog",
        respellings=({"ß": "ss"}, {"ae": "ä", "oe": "ö", "ue": "ü"}),
        clitics="'(?:s|n|ne|nen)",
        endings="(?:ung|heit|keit|schaft|tion|ität|isier)(?:en|t)?|[a-z]ik|[a-z]ie|ium|us|nis|oide?|ase|ose|itis",
        links=("", "s", "n", "en", "e", "es", "er"),
        has_ordinal_stops=True,
        capitalises_nouns=True,
        flesch=(180, 1, 58.5),  # Amstad (1978)
    ),
    "fr": Language(
        "Français",
        function_words.FRENCH,
        articles="le la les un une des l'",
        titles="mm mme mmes mlle mlles dr pr mgr st ste mr mrs",
        before_names="monsieur madame mademoiselle oncle tante",
        abbreviations="cf av apr env chap fig pp",
        last_letters="a",
        elision="[cdjlmnst]|(?:jus|lors|puis|quoi)?qu",
        elided=_before_apostrophe(
            "c(e) d(e) j(e) l(e) m(e) n(e) s(e) t(e) qu(e) jusqu(e) lorsqu(e) puisqu(e) quoiqu(e)"
        ),
        clitics=(
            "(?:-t)?-(?:je|tu|ils?|elles?|on|[nv]ous|ce|moi|toi|lui|leur|les?|la|y|(?:[mt]')?en|ci|là)"
        ),
        endings="[st]ion|ité|isme|[oy]se|logie|graphie|ment|is(?:er|ée?)|[ai]ble|[eo][nmrtp]ique",
        flesch=(207, 1.015, 73.6),  # Kandel & Moles (1958)
    ),
    "es": Language(
        "Español",
        function_words.SPANISH,
        articles="el la los las un una unos unas",
        titles="sr sra srta sres dr dra dña prof mr mrs",
        before_names="señor señora señorita don doña tío tía san",
        abbreviations="ud uds pág págs núm cap fig vol ej aprox",
        tokens=r"[0-9]+\.(?:[ºª]|er\b)|EE\. ?UU\.|[!?]+[,;]",
        clitics="[mts]e|n?os|l[oae]s?",
        diminutives="(?:e?c)?(?:it|ill|ísim)[oa]s?",
        endings="[cs]ión|[cs]iones|idad(?:es)?|ismo|osis|itis|logía|grafía|mente|miento|izar|ble",
        flesch=(206.84, 1.02, 60),  # Fernández Huerta (1959)
    ),
    "nl": Language(
        "Nederlands",
        function_words.DUTCH,
        articles="de het een",
        titles="dhr mevr mw mr dr drs ir prof st",
        before_names="meneer mevrouw juf juffrouw meester oom tante",
        abbreviations="bijv bv blz nr ca resp",
        endings="atie|iteit|isme|logie|grafie|heid|heden|isering|iseren|ische?|ase|ose|itis",
        last_letters="u",
        respellings=(dict(zip("áéíóú", "aeiou", strict=True)),),  # for stress
        links=("", "s", "en", "e", "er"),
        flesch=(206.84, 0.93, 77),  # Douma (1960)
    ),
    "ca": Language(elision="[dlmnst]", elided=_before_apostrophe("d(e) l(a) m(e) n(e) s(e) t(e)")),
    "lb": Language(elision="d", capitalises_nouns=True),
    **dict.fromkeys(["da", "nb", "nn", "sv"], Language(links=("", "s", "e"))),
}
_PLAIN = Language()


def language(lang: str) -> Language:
    return LANGUAGES.get(lang, _PLAIN)
