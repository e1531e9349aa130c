"""Ages from dates of birth and of testing."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from lexage.errors import LexageError

_MONTHS = {
    name: number
    for names in (
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "ene feb mar abr may jun jul ago sep oct nov dic",
        "gen feb mar apr mag giu lug ago set ott nov dic",
    )
    for number, name in enumerate(names.split(), 1)
}
_TIME = re.compile(r"[ T]\d{1,2}:\d\d.*$")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def completed_months(
    born: Sequence[str], tested: Sequence[str], order: str | None, place: str
) -> list[int | None]:
    """None where a date cannot be read. 3/4/24 is read in the order that the other dates show."""
    orders = [order] if order else ["dmy", "mdy"]
    cells = {*born, *tested}
    readings = [{cell: _date(cell, order) for cell in cells} for order in orders]
    readable = [sum(day is not None for day in reading.values()) for reading in readings]
    ages = [
        [_months(reading[first], reading[last]) for first, last in zip(born, tested, strict=True)]
        for reading, count in zip(readings, readable, strict=True)
        if count == max(readable)
    ]
    if ages[0] != ages[-1]:
        doubtful = min(cell for cell in cells if readings[0][cell] != readings[1][cell])
        raise LexageError(
            f"{place}: in dates such as {doubtful!r}, is the day first or the month? "
            "Give --date-order dmy or mdy"
        )
    return ages[0]


def _months(born: date | None, tested: date | None) -> int | None:
    if born is None or tested is None:
        return None
    # A child born on the 31st completes a month on the last day of a shorter one.
    is_short = tested.day < born.day and (tested + timedelta(1)).day > 1
    return 12 * (tested.year - born.year) + tested.month - born.month - is_short


def _date(cell: str, order: str) -> date | None:
    text = _TIME.sub("", cell.strip()).lower()
    if re.fullmatch(r"[345]\d{4}(\.\d*)?", text):
        return _SPREADSHEET_EPOCH + timedelta(int(float(text)))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    parts = re.findall(r"\d+|[a-z]{3,}", text)
    if len(parts) != 3:
        return None
    if len(parts[0]) == 4 and parts[0].isdecimal():
        parts.reverse()
    elif parts[0].isalpha() or (order == "mdy" and parts[1].isdecimal()):
        parts[:2] = parts[1::-1]
    day, month, year = parts
    try:
        number = _MONTHS.get(month[:3], 0) if month.isalpha() else int(month)
        century = 0 if len(year) > 2 else 1900 if int(year) >= 69 else 2000
        read = date(century + int(year), number, int(day))
    except ValueError, OverflowError:
        return None
    return read if 1900 < read.year < 2200 else None
