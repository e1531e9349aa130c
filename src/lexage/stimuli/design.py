"""A design, from options or from a TOML file."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

from lexage.corpus.conditions import Conditions
from lexage.errors import LexageError
from lexage.files.decoding import open_text
from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon
from lexage.ratings.ratings import RatingsLike
from lexage.ratings.tasks import TableLike
from lexage.stimuli.factors import Factors

# A file of words, or the words themselves.
Words = PathLike | Iterable[str] | None

FILES = ("tables", "include", "exclude", "items", "ratings", "lexicon")
_PLAIN_TYPES = {"n": int, "seed": int, "lang": str}
_SINGULARS = {"table": "tables", "splits": "split", "controls": "control"}


@dataclass(frozen=True)
class Design:
    """`split` and `control` are as on the command line, or dicts by variable.

    `n` is the number of sets, which is as many as possible if not given. `items` are words to
    find matches for. `tables` add variables by word, and `ratings` replace the lexicon's ages.
    """

    split: Factors = None
    control: Factors = None
    n: int | None = None
    items: Words = None
    tables: TableLike | Sequence[TableLike] | None = None
    where: Conditions = None
    include: Words = None
    exclude: Words = None
    rated_only: bool = False
    separate_ages: bool = False
    allow_names: bool = False
    allow_slurs: bool = False
    allow_same_lemma: bool = False
    ratings: RatingsLike | None = None
    lexicon: PathLike | Lexicon | None = None
    lang: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value, kind = getattr(self, field.name), _PLAIN_TYPES.get(field.name, field.type)
            if kind in (int, str, bool) and value is not None and type(value) is not kind:
                wanted = {int: "a whole number", str: "text", bool: "true or false"}[kind]
                raise LexageError(f"{field.name} must be {wanted}, not {value!r}")
        if (self.n is not None and self.n < 1) or self.seed < 0:
            raise LexageError("n must be at least 1, and the seed at least 0")

    @classmethod
    def read(cls, file: "PathLike | Design | None", **options: Any) -> "Design":
        """An option that is given takes the place of the file's."""
        saved = vars(file) if isinstance(file, Design) else _options(Path(file)) if file else {}
        return cls(**saved | {name: value for name, value in options.items() if value is not None})

    @property
    def files(self) -> list[Path]:
        given = (getattr(self, name) for name in FILES)
        each = (part for value in given for part in (value if isinstance(value, list) else [value]))
        return [Path(part) for part in each if isinstance(part, OsPath)]


def _options(path: Path) -> dict[str, Any]:
    """Its files are relative to itself."""
    with open_text(path.expanduser()) as text:
        try:
            saved = tomllib.loads(text.read().removeprefix("\ufeff"))
        except tomllib.TOMLDecodeError as error:
            raise LexageError(f"{path}: not a TOML design: {error}") from error
    known = [field.name for field in fields(Design)]
    options: dict[str, Any] = {}
    for written, value in saved.items():
        name = _SINGULARS.get(written, written.lower().replace("-", "_"))
        if name not in known:
            raise LexageError(f"{path}: unknown key {written!r}; the keys are {', '.join(known)}")
        parts = value if isinstance(value, list) else [value]
        if name in (*FILES, "where") and not all(isinstance(part, str) for part in parts):
            raise LexageError(f"{path}: {written} must be text in quotes, or a list of such")
        if name == "tables":
            value = [path.parent / Path(part).expanduser() for part in parts]
        elif name in FILES and isinstance(value, str):
            value = path.parent / Path(value).expanduser()
        elif name in ("ratings", "lexicon"):
            raise LexageError(f"{path}: {written} must name one file or folder")
        options[name] = value
    # In TOML, a key that is written below [control] belongs to it.
    for table in (options.get(name) for name in ("split", "control")):
        for name in set(table if isinstance(table, dict) else ()) & set(known):
            raise LexageError(f"{path}: put {name} above [split] and [control]")
    return options
