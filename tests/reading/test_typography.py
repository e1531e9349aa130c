import re
import textwrap

import pytest
from samples import EASY, HARD, MIDDLE

import lexage


def wrapped(text, joint="\n\n", width=48):
    return joint.join(textwrap.fill(p, width, break_on_hyphens=False) for p in text.split("\n\n"))


VARIANTS = {
    "curly quotes": lambda t: re.sub(r'(^|\s)"', r"\1“", t).replace('"', "”").replace("'", "’"),
    "spaced dashes": lambda t: t.replace("—", " – "),
    "typed dashes": lambda t: t.replace("—", "--"),
    "other hyphens": lambda t: t.replace("-", "\u2011"),
    "ligatures": lambda t: t.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ"),
    "soft hyphens": lambda t: re.sub("([a-z]{3})([a-z]{3})", "\\1\u00ad\\2", t),
    "wrapped": wrapped,
    "wrapped without blank lines": lambda t: wrapped(t, "\n"),
    "Windows line ends": lambda t: wrapped(t).replace("\n", "\r\n"),
    "broken words": lambda t: re.sub(r"\n([a-z]{3})([a-z]{3})", r" \1-\n\2", wrapped(t, width=30)),
    "a broken compound": lambda t: t.replace("well-known", "well-\nknown"),
    "no-break spaces": lambda t: "\ufeff" + t.replace(" the ", "\u00a0the  "),
    "capitals": str.upper,
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_it_changes_nothing(variant):
    clean = [EASY, MIDDLE, HARD]
    typed = [VARIANTS[variant](text) for text in clean]
    assert typed != clean
    assert lexage.score(typed, age=7).equals(lexage.score(clean, age=7))
    columns = ["id", "lemma", "age", "easier", "definition"]
    assert lexage.hard_words(typed, 7)[columns].equals(lexage.hard_words(clean, 7)[columns])


def test_possessives_contractions_and_compounds_are_covered():
    text = "The dogs' bowl isn't the girl's; she'd say it's dog-friendly, and we're goin' home."
    assert lexage.score(text)["coverage"].item() == 1
