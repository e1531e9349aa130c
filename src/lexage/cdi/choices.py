"""The options of reading, which every command shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lexage.cdi.checklists import PRODUCTION, checked_measure
from lexage.corpus.conditions import Conditions
from lexage.errors import require_one_of
from lexage.ratings.tasks import TableLike


@dataclass
class Choices:
    """`lang` and `form` (WS or WG) name the checklist, where the file does not.

    `fields` and `values` are a lab's maps, and `instrument` the list of the form's items.
    `codes` gives the meaning of cells, as `{"2": "produces"}` or `["2=produces"]`, and `blank`
    that of empty ones: `no` or `unasked`. `words` is `FIRST:LAST`, the span of word columns.
    """

    measure: str = PRODUCTION
    lang: str | None = None
    form: str | None = None
    where: Conditions = None
    instrument: TableLike | None = None
    fields: TableLike | None = None
    values: TableLike | None = None
    codes: Mapping[str, str] | Sequence[str] | None = None
    blank: str | None = None
    words: str | None = None
    child_column: str | None = None
    age_column: str | None = None
    score_column: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        self.measure = checked_measure(self.measure)
        require_one_of("meaning of a blank", self.blank or "no", ("no", "unasked"))
        require_one_of("date order", self.date_order or "dmy", ("dmy", "mdy"))
