import csv
import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shop.catalog.importing import BadFile, limits, read_file

from .files import HEADER, opened, read

CLEAN = HEADER + '007,Café tee,Small,"Soft, light",12.50\nTV,Télé,,,1299.99\n'
ROWS = [("007", "Café tee", "Small", "Soft, light", 1250), ("TV", "Télé", "", "", 129999)]
SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no bom": CLEAN.encode("utf-16-le"),
    "utf-16 big-endian with no bom": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "title": '"Spring list, 32" screens\n\nPrinted on,Monday\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,\n  \n\n"),
    "header repeated": CLEAN.replace("TV", HEADER + "TV"),
    "zeros kept by a formula": CLEAN.replace("007", '="007"'),
    "german": "SKU;Name;Variant;Description;Price\n007;Café tee;Small;Soft, light;12,50\nTV;Télé;;;1.299,99\n",
    "sep line": "sep=~\nsku~name~variant~description~price\n007~Café tee~Small~Soft, light~12.5\nTV~Télé~~~1299.99",
    "reordered": "Price (USD)\tStock\t Product Name \tSKU\tvariant\tDESCRIPTION\n"
    "$12.50\t3\tCafé tee \t007\tSmall\tSoft, light\n1,299.99 USD\t0\tTélé\tTV\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way):
    assert read(SAVED[way]) == ROWS


def test_each_bad_row_is_reported_by_the_line_it_begins_on():
    rows = 'A,"Two\nlines",,,1\n\n,Mug,,,x\nA,Mug,,,1\nB,Mug,,,12,50\nC,M\0g,,,1\n' + f"D,{'n' * 201},,,1\n"
    assert read("A title\n" + HEADER + rows).splitlines() == [
        "Line 6: The SKU is empty.",
        "Line 6: The price “x” is not a number.",
        "Line 7: The SKU “A” is on line 3 too.",
        "Line 8: The row has more cells than the header. Put quotes round text with ',' in it.",
        "Line 9: The name has a NUL character.",
        "Line 10: The name has 201 characters, and may have 200.",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("A,Mug,,,1\n", "no header"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old XLS"),
        (b"PK\x03\x04 and no more", "damaged"),
        ("sku,price,Price\n", "two columns for the price"),
        ("sku,name,prise\n", "Is the column “prise” the price?"),
        ("sku,Price (EUR)\n", "not in the shop's currency"),
        (HEADER + 'A,"Mug,,,1\nB,Cup,,,2\n', "Line 2 has a quote"),
        (HEADER.encode() + "A,Кружка большая,,,1\n".encode("cp1251") * 30, "choose its encoding"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(content, cause):
    with pytest.raises(BadFile, match=cause):
        read(content)


@pytest.mark.parametrize("plain_rows", [0, 300])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Cà phê đen", "cp1258"),
        ("Bàn phím cơ không dây", "cp1258"),
        ("Nô\u0300i cơm điê\u0323n", "cp1258"),
        ("Áo thun cô\u0309 tro\u0300n", "cp1258"),
        ("Чай", "cp1251"),
        ("Кружка", "cp1251"),
        ("Футболка белая", "cp1251"),
        ("Кружка большая", "koi8_r"),
        ("Żółta łódź", "cp1250"),
        ("Κούπα μεγάλη", "cp1253"),
        ("大号杯子", "gbk"),
    ],
)
def test_another_code_page_is_refused_until_it_is_named(name, encoding, plain_rows):
    plain = "".join(f"P{number},Plain cotton tee\n" for number in range(plain_rows))
    content = f"sku,name\n{plain}A,{name}\n".encode(encoding)
    with pytest.raises(BadFile, match="choose its encoding"):
        read(content)
    assert read(content, encoding=encoding)[-1] == ("A", unicodedata.normalize("NFC", name), None, None, None)


@pytest.mark.parametrize("name", ["Télé", "Pokémon®", "à la carte", "Caffè così però", "São João", "naïve", "Blåbær"])
def test_a_western_name_is_not_taken_for_another_code_page(name):
    assert read(f"sku,name\nA,{name}\n".encode("cp1252")) == [("A", name, None, None, None)]


def test_utf8_with_a_damaged_byte_is_refused_by_its_line():
    with pytest.raises(BadFile, match="Line 4 is not in the encoding utf-8"):
        read(CLEAN.encode() + b"X,Caf\xe9,,,1\n")


@pytest.mark.parametrize(("name", "encoding"), [("Koszulka męska", "cp1250"), ("Café", "mac_roman")])
def test_a_code_page_that_passes_for_western_is_never_misread_in_silence(name, encoding):
    content = f"sku,name\nA,{name}\n".encode(encoding)
    assert "choose its encoding" in read_file(opened(content)).notes[0]
    assert read(content, encoding=encoding) == [("A", name, None, None, None)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["Nike™ Air®", "€5 ½ “x” ™", "Größe"])
def test_a_short_file_full_of_signs_is_not_garbled(name, encoding):
    assert read(f"sku,name\nA,{name}\n".encode(encoding)) == [("A", name, None, None, None)]


@pytest.mark.parametrize(("encoding", "cause"), [("utf-8", "Line 4 is not in"), ("klingon", "no encoding named")])
def test_a_wrong_choice_of_encoding_is_refused(encoding, cause):
    with pytest.raises(BadFile, match=cause):
        read(CLEAN.encode() + b"X,Caf\xe9,,,1\n", encoding=encoding)


def test_what_was_assumed_or_left_out_is_said():
    notes = read_file(opened("sku,name,Stock\nA,Café,3\n".encode("cp1252"))).notes
    assert ["Windows-1252" in notes[0], "“Stock”" in notes[1]] == [True, True]


def test_a_file_past_a_limit_is_refused(monkeypatch):
    with pytest.raises(BadFile, match="the limit is 25 MB"):
        read(b" " * (25 * 2**20 + 1))
    with pytest.raises(BadFile, match="took too long"):
        read(CLEAN, seconds=-1)
    with pytest.raises(BadFile, match="more than 100,000 rows"):
        read(HEADER + "A,Mug,,,1\n" * 100_001)
    assert read(CLEAN + ",,,,\n" * 100_001) == ROWS
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    assert read(CLEAN) == ROWS
    with pytest.raises(BadFile, match="more than 2 rows"):
        read(CLEAN + "X,Mug,,,1\n")


WORDS = st.text("ab é茶\"',;\t|\n", max_size=8).map(lambda text: f"x{text}x")


@given(
    rows=st.lists(st.tuples(WORDS, WORDS, WORDS, st.integers(0, 10**9)), min_size=1, max_size=4),
    order=st.permutations(range(5)),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"]),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_any_table_reads_back_in_any_dialect(rows, order, separator, encoding, marks, line_end):
    rows = [(f"0{number}", *row) for number, row in enumerate(rows)]
    typed = [(*row[:4], f"{row[4] / 100:,.2f}".translate(str.maketrans(",.", marks))) for row in rows]
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end)
    writer.writerows([row[at] for at in order] for row in [HEADER.strip().split(","), *typed])
    assert read(text.getvalue().encode(encoding)) == rows


@settings(max_examples=3 * settings.default.max_examples)
@given(st.sampled_from([b"", HEADER.encode(), b"sep="]), st.binary() | st.text('",;\n\r\0 =1.A').map(str.encode))
def test_any_bytes_are_read_or_refused_with_a_message(start, rest):
    try:
        result = read(start + rest)
    except BadFile as error:
        result = str(error)
    assert result.endswith(".") if isinstance(result, str) else all(sku for sku, *_ in result)


@pytest.mark.parametrize("price", ["12,50", "1,250.00"])
def test_a_price_split_by_its_comma_does_not_spill_into_an_empty_column(price):
    header = "sku,name,price,description\n"
    assert "Line 2: The row has more cells than the header" in read(f"{header}A,Mug,{price},\n")
    assert read(f"{header}A,Mug,12,Blue,\nB,Cap,12,50\n") == [
        ("A", "Mug", None, "Blue", 1200),
        ("B", "Cap", None, "50", 1200),
    ]
