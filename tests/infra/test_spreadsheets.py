import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shop.infra.spreadsheets import csv_lines, unguard


def cells(rows):
    return list(csv.reader(io.StringIO("".join(csv_lines(rows)).encode().decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+84 90", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\uff1d1"])
def test_text_never_starts_a_formula(text):
    assert cells([[text, "x"]]) == [[f"'{text}", "x"]]


def test_numbers_stay_numbers_and_the_first_line_names_the_encoding():
    lines = csv_lines([["Áo", -3, Decimal("-12.50"), None], ["a;=1", Decimal("1E+3")]])
    assert list(lines) == ["\ufeffÁo,-3,-12.50,\r\n", '"a;=1",1000\r\n']


@given(st.lists(st.text("'=-\t\r\n\",; a"), min_size=2, max_size=3))
def test_any_text_can_be_read_back(row):
    assert [unguard(cell) for cell in cells([row])[0]] == row
