"""Filling the templates. Everything that comes from a user is escaped."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lexage.files.atomic import replacing
from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon
from lexage.reading.texts import Texts
from lexage.web.views import DEFAULT_AGE, OLDEST, YOUNGEST, text_views

# A browser slows down with more marked words than these hold.
MOST_CHARACTERS = 3_000_000
STATIC = Path(__file__).with_name("static")


@cache
def _environment() -> Environment:
    made = Environment(
        loader=PackageLoader("lexage.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals |= {"youngest": YOUNGEST, "oldest": OLDEST}
    made.globals["static"] = lambda name: (STATIC / name).read_text("utf-8")
    return made


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def report(
    texts: Any,
    out: PathLike | None = None,
    *,
    age: float | None = None,
    known: PathLike | Iterable[str] | None = None,
    percentile: float = 95,
    lexicon: PathLike | Lexicon | None = None,
    lang: str | None = None,
    **reading: Any,
) -> str:
    """One self-contained HTML page for the texts, which is also saved if `out` is given."""
    lexicon = Lexicon.load(lexicon, lang)
    lang = lexicon.lang
    age = DEFAULT_AGE if age is None else age
    held = Texts.of(texts, lang, **reading).held(MOST_CHARACTERS)
    views = list(text_views(held, age, known, lexicon, percentile))
    page = render("report.html", views=views, age=age, lang=lang, percentile=percentile)
    if out is not None:
        with replacing(Path(out).expanduser()) as temporary:
            temporary.write_text(page, "utf-8")
    return page
