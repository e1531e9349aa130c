"""Informal spellings that a lexicon lacks, though any child knows the word."""

import re
from collections.abc import Iterator

from lexage.lexicon.lexicon import Lexicon

PET_NAME_AGE = 7  # horsie is a horse, but calorie is no calor
_RULES = [("in$", "ing"), ("^[a-z]-", ""), ("æ", "ae"), ("œ", "oe")]  # goin', t-shirt
_PET_ENDINGS = [("ie(s?)$", "y"), ("ie(s?)$", "e"), ("ie(s?)$", "")]
_BABBLE = re.compile(r"(.{2,4})(?:-?\1)+|u?h*(?:uh|hm|mh)\w{0,3}")  # lalala, bye-bye, uhhuh


def respelled(form: str, lexicon: Lexicon, per_year: float) -> tuple[int, str] | None:
    """The row and lemma of an unknown English form's usual spelling."""
    for spelling, is_pet_name in _spellings(form.removesuffix("'s")):
        row, lemma, _ = lexicon.index.answer(spelling)
        if row is None:
            continue
        if not is_pet_name or lexicon.index.values[row] <= PET_NAME_AGE * per_year:
            return row, lemma or lexicon.entries["word"][row]
    return None


def _spellings(form: str) -> Iterator[tuple[str, bool]]:
    for rules, is_pet_name in ((_RULES, False), (_PET_ENDINGS, True)):
        for pattern, replacement in rules:
            if (spelling := re.sub(pattern, replacement, form)) != form:
                yield spelling, is_pet_name


def is_babble(form: str) -> bool:
    return _BABBLE.fullmatch(form) is not None
