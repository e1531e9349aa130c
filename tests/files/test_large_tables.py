"""A large file is read by Polars, and must give what the small reader gives."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexage import LexageError
from lexage.files import tables
from lexage.files.frames import as_table
from lexage.files.rows import regular_grid

CELLS = [
    "",
    " ",
    "dog",
    " 3",
    "#",
    "NA",
    '"a,b"',
    '"a""b"',
    '""',
    '5" nail',
    ' "x"',
    '"a\nb"',
    '"open',
    "é\x0b",
]


def outcome(path):
    try:
        table = tables.read_table(path, encoding="utf-8")
    except LexageError as error:
        return str(error)
    return table.cells.to_dicts(), table.lines.to_list(), table.overflow.to_list(), table.blank_rows


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.sampled_from(CELLS[:9] * 4 + CELLS), max_size=4), max_size=6),
    st.sampled_from(["", "\ufeff", "\n", "A title\n"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(",;\t"),
)
def test_both_readers_agree(write, monkeypatch, rows, start, end, mark):
    path = write("t.csv", start + end.join(mark.join(row) for row in [["word", "age", "n"], *rows]))
    monkeypatch.setattr(tables, "LARGE_BYTES", 1 << 30)
    small = outcome(path)
    monkeypatch.setattr(tables, "LARGE_BYTES", 0)
    assert outcome(path) == small


def test_a_regular_file_takes_the_fast_way(write):
    grid = regular_grid(write("t.csv", 'word,age\n"a, b",3\n'), None, "en", lambda _: False)
    assert grid.rows() == [("word", "age"), ("a, b", "3")]


def test_columns_of_unequal_length_are_refused():
    with pytest.raises(LexageError, match="word 2, age 1"):
        as_table({"word": ["a", "b"], "age": [1]})
