"""A design, from options or from a TOML file."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

import numpy as np

from lexage.corpus.conditions import Conditions
from lexage.errors import LexageError
from lexage.files.decoding import read_text
from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon
from lexage.ratings.ratings import RatingsLike
from lexage.ratings.tasks import TableLike
from lexage.stimuli.factors import Factors
from lexage.stimuli.word_lists import is_file_name

# A file or frame of words, or a list of words and files.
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
            plain = value.item() if isinstance(value, np.generic) else value
            if kind in (int, str, bool) and value is not None and type(plain) is not kind:
                wanted = {int: "a whole number", str: "text", bool: "true or false"}[kind]
                raise LexageError(f"{field.name} must be {wanted}, not {value!r}")
        if (self.n is not None and self.n < 1) or self.seed < 0:
            raise LexageError("n must be at least 1, and the seed at least 0")

    @classmethod
    def read(cls, file: PathLike | Design | dict[str, Any] | None, **options: Any) -> Design:
        """An option that is given takes the place of the file's."""
        saved = _options(Path(file)) if isinstance(file, str | OsPath) else file or {}
        given = {name: value for name, value in options.items() if value is not None}
        return cls(
            **_by_field(vars(saved) if isinstance(saved, Design) else saved) | _by_field(given)
        )

    @property
    def files(self) -> list[Path]:
        given = (getattr(self, name) for name in FILES)
        each = (part for value in given for part in (value if isinstance(value, list) else [value]))
        return [Path(part) for part in each if isinstance(part, OsPath)]


def _by_field(options: dict[str, Any], place: object = "the design") -> dict[str, Any]:
    known = [field.name for field in fields(Design)]
    names = {key: _SINGULARS.get(key, key.lower().replace("-", "_")) for key in options}
    for key in (key for key, name in names.items() if name not in known):
        raise LexageError(f"{place}: unknown key {key!r}; the keys are {', '.join(known)}")
    return {names[key]: value for key, value in options.items()}


def _options(path: Path) -> dict[str, Any]:
    """Its files are relative to itself."""
    content = read_text(path.expanduser())
    try:
        options = _by_field(tomllib.loads(content), path)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "; put a path with \\ in single quotes" * ("\\" in content)
        raise LexageError(f"{path}: not a TOML design: {error}{remedy}") from error

    def located(text: str) -> Path:
        return path.parent / Path(text).expanduser()

    for name in (name for name in (*FILES, "where") if name in options):
        is_list = isinstance(value := options[name], list) and name not in ("ratings", "lexicon")
        if not all(isinstance(part, str) for part in (value if is_list else [value])):
            raise LexageError(f"{path}: {name} must be text in quotes")
        if name != "where" and not is_list:
            options[name] = located(value)
        elif name != "where":
            options[name] = [
                located(p) if name == "tables" or is_file_name(p) else p for p in value
            ]
    # In TOML, a key that is written below [control] belongs to it.
    for table in (options.get(name) for name in ("split", "control")):
        for name in set(table if isinstance(table, dict) else ()) & set(vars(Design())):
            raise LexageError(f"{path}: put {name} above [split] and [control]")
    return options
