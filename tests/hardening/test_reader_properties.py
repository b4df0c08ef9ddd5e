"""The import's reader, on workbooks and on files that nobody meant. Well-formed CSV is in `tests/catalog`."""

import io
import re
import zipfile
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from shop.catalog.importing import BadFile, read_file
from shop.catalog.importing.rows import LENGTHS
from shop.catalog.money import LARGEST_PRICE
from shop.dashboard.admin.catalog_files import ENCODINGS
from tests.catalog.files import HEADER, opened, read, workbook

TITLES = HEADER.strip().split(",")
WORDS = st.text("ab é茶🙂\"'<&>,;\t\n", max_size=8).map(lambda text: f"x{text}x")
FORMATS = st.sampled_from(["General", "0", "0.00", "00000", "0%", "#,##0.00", '"AB-"000', "d/m/yy", "@", "[$€-407]0"])
NUMBERS = st.integers(-(10**18), 10**18) | st.floats(allow_nan=False, allow_infinity=False)
CELLS = st.one_of(
    st.tuples(NUMBERS, FORMATS | st.text('0#.,%;"\\- E+', min_size=1, max_size=6)),
    st.text(st.characters(codec="utf-8", min_codepoint=32, max_codepoint=0xFFFD), max_size=8),
    st.sampled_from([None, True, "=1+1", "#N/A", "_x0000_", "_xD800_", "1,250", "9.99"]),
    st.dates(),
)
MUGS = workbook(Products=[TITLES, ["A", "Mug", "Big", None, 8.5], [(7, "000"), "Cap", None, "Red", "1,250.00"]])

slow = settings(max_examples=settings.default.max_examples // 2)  # Saving a workbook takes a while.


def assert_sound_or_refused(content, **options):
    """Whatever is read can be stored, and whatever is not has a sentence that can be shown."""
    try:
        reading = read_file(opened(content), **options)
    except BadFile as error:
        messages = [str(error)]
    else:
        messages = [str(problem) for problem in reading.problems]
        assert len({row.sku for row in reading.rows}) == len(reading.rows)
        for row in reading.rows:
            assert row.sku
            assert row.price is None or (type(row.price) is int and 0 <= row.price <= LARGEST_PRICE)
            for column, longest in LENGTHS.items():
                text = getattr(row, column) or ""
                assert len(text) <= longest
                assert b"\0" not in text.encode()
    assert all(message.encode().endswith(b".") for message in messages)


@slow
@given(
    rows=st.lists(st.tuples(WORDS, WORDS, WORDS, st.integers(0, LARGEST_PRICE)), min_size=1, max_size=4),
    order=st.permutations(range(5)),
    margin=st.integers(0, 3),
    price_as=st.sampled_from([float, str, "{:,}".format]),
)
def test_any_table_reads_back_from_a_workbook(rows, order, margin, price_as):
    rows = [(f"0{number}", *row) for number, row in enumerate(rows)]
    typed = [(*row[:4], price_as(Decimal(row[4]).scaleb(-2))) for row in rows]
    sheet = [[]] * margin + [[None] * margin + [row[at] for at in order] for row in [TITLES, *typed]]
    assert read(workbook(Products=sheet)) == rows


@slow
@given(st.lists(st.lists(CELLS, min_size=5, max_size=6), min_size=3, max_size=6))
def test_any_cells_are_read_or_refused_with_a_message(rows):
    assert_sound_or_refused(workbook(Products=[TITLES, *rows]))


@given(st.integers(0, len(MUGS) - 1), st.binary(max_size=4), st.booleans())
def test_a_workbook_with_any_bytes_spoiled_or_cut_off_is_read_or_refused(at, spoil, is_cut):
    assert_sound_or_refused(MUGS[:at] + spoil + (b"" if is_cut else MUGS[at + len(spoil) :]))


@given(
    part=st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"]),
    value=st.sampled_from(["", "-1", "0", "999", "1e308", "1e999", "nan", "s", "b", "e", "d", "str", "A1", "ZZZZ9"]),
    data=st.data(),
)
def test_a_workbook_with_any_value_of_its_xml_changed_is_read_or_refused(part, value, data):
    with zipfile.ZipFile(io.BytesIO(MUGS)) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as archive:
        xml = old.read(part).decode()
        values = [match.span() for match in re.finditer(r'(?<==")[^"]*|(?<=>)[^<]+', xml)]
        start, end = data.draw(st.sampled_from(values))
        for name in old.namelist():
            archive.writestr(name, xml[:start] + value + xml[end:] if name == part else old.read(name))
    assert_sound_or_refused(new.getvalue())


@given(st.lists(st.text("0123456789.,' -$€Ee+(\u0663\uff11²", max_size=12) | st.text(max_size=4), max_size=6))
def test_any_text_in_the_price_column_is_read_or_refused(prices):
    assert_sound_or_refused("sku\tprice\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(prices)))


@given(st.lists(st.binary(max_size=6), min_size=3, max_size=3), st.sampled_from(list(ENCODINGS)))
def test_any_bytes_in_any_encoding_that_the_form_offers_are_read_or_refused(cells, encoding):
    assert_sound_or_refused(HEADER.encode() + b"A," + b",".join(cells) + b",1\n", encoding=encoding)
