import io
import zipfile
from datetime import date

import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from shop.catalog.importing import BadFile

from .files import read, workbook

HEADER = ["SKU", "Name", "Variant", "Description", "Price"]
MUG = [HEADER, ["A", "Mug", None, None, 8]]


def rewritten(content, *replacements):
    """As programs other than openpyxl would have saved it."""
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(new := io.BytesIO(), "w", 8, True, 1) as archive:
        for name in old.namelist():
            part = old.read(name)
            for before, after in replacements:
                part = part.replace(before, after)
            archive.writestr(name, part)
    return new.getvalue()


def test_cells_read_as_the_spreadsheet_shows_them():
    rows = [
        [],
        [None, "Spring list"],
        [None, *HEADER],
        [None, (42, "00000"), "Tee", 38, "One_x000D_\ntwo", 0.1 + 0.2],
        [],
        [None, (7, '"AB-"000'), "Tee", (9.5, "0.00"), (0.5, "0%"), (12.5, '"$"#,##0.00'), "a note"],
        [None, 4006381333931, "Mug", None, None, "1.299,99"],
    ]
    assert read(workbook(Products=rows)) == [
        ("00042", "Tee", "38", "One\ntwo", 30),
        ("AB-007", "Tee", "9.50", "50%", 1250),
        ("4006381333931", "Mug", "", "", 129999),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ([12345678901234567, "Mug", "", "", 1], "loses digits"),
        ([10.1, "Mug", "", "", 1], "loses digits"),
        (["A", "Mug", (date(2026, 3, 4), "d-mmm"), "", 1], "The variant has been turned into a date"),
        (["A", "Mug", "", "=B2", 1], "The description is a formula with no saved result"),
        (["A", "#N/A", "", "", 1], "The name is the spreadsheet error #N/A"),
        (["A", "Mug", "", "", (5, "#,##0.00 [$€-407]")], "The price is shown in “€”"),
        (["A", "Mug", "", "", (0.5, "0%")], "is a percentage"),
        (["A", "Mug", "", "", 1.255], "too many decimals"),
    ],
)
def test_a_cell_that_the_spreadsheet_spoiled_is_reported(row, cause):
    assert cause in read(workbook(Products=[HEADER, row]))


def test_a_formula_gives_its_saved_result_and_a_wrong_sheet_size_loses_no_row():
    content = workbook(Products=[HEADER, ["A", "Mug", None, None, "=2*4"]])
    saved = rewritten(content, (b"<v />", b"<v>8</v>"), (b"<v></v>", b"<v>8</v>"), (b'ref="A1:E2"', b'ref="A1"'))
    assert read(saved) == [("A", "Mug", "", "", 800)]


def test_formulas_on_several_rows_give_their_own_results_and_one_may_be_empty_text():
    rows = [HEADER, ["A", "Mug", None, None, "=1"], [], ["B", "Cup", None, None, 2], ["C", "Pot", "=3", None, 3]]
    saved = rewritten(
        workbook(Products=rows), (b"<f>1</f>", b"<f>1</f><v>1</v>"), (b'"C5"><f>3</f>', b'"C5" t="str"><f>""</f>')
    )
    assert read(saved) == [("A", "Mug", "", "", 100), ("B", "Cup", "", "", 200), ("C", "Pot", "", "", 300)]


def test_shared_text_in_several_fonts_reads_as_one():
    listed = f'<Override PartName="/xl/words.xml" ContentType="{SHARED_STRINGS}"/><Default Extension="rels"'
    content = rewritten(
        workbook(Products=MUG),
        (b'<Default Extension="rels"', listed.encode()),
        (b't="inlineStr"><is><t>Mug</t></is>', b't="s"><v>1</v>'),
    )
    with zipfile.ZipFile(file := io.BytesIO(content), "a") as archive:
        words = (
            '<si><t>No</t></si><si><r><t>Tall </t></r><r><t>mug</t></r><rPh sb="0" eb="1"><t>reading aid</t></rPh></si>'
        )
        archive.writestr("xl/words.xml", f'<sst xmlns="{SHEET_MAIN_NS}">{words}</sst>')
    assert read(file.getvalue()) == [("A", "Tall mug", "", "", 800)]


def test_a_cell_merged_over_variants_counts_for_each():
    rows = [HEADER, ["S", "Tee", "Small", "Soft", 1], ["L", None, "Large", None, 2]]
    content = workbook(lambda book: [book["Tees"].merge_cells(cells) for cells in ("B2:B3", "D2:D3")], Tees=rows)
    assert read(content)[1] == ("L", "Tee", "Large", "Soft", 200)


def test_the_sheet_with_products_is_found_and_two_need_a_choice():
    assert read(workbook(Notes=[["Read me"]], Products=MUG)) == [("A", "Mug", "", "", 800)]
    both = workbook(Old=MUG, New=[HEADER, ["B", "Cup", None, None, 1]])
    with pytest.raises(BadFile, match="More than one sheet has products: “Old”, “New”"):
        read(both)
    with pytest.raises(BadFile, match="no sheet named “Newer”"):
        read(both, sheet="Newer")
    assert read(both, sheet="new") == [("B", "Cup", "", "", 100)]


def test_a_small_file_that_unpacks_to_too_much_is_refused():
    content = rewritten(workbook(Products=MUG), (b"</sheetData>", b" " * 101 * 2**20 + b"</sheetData>"))
    assert len(content) < 2**20
    with pytest.raises(BadFile, match="unpacks to 101 MB"):
        read(content)


def test_too_many_rows_are_refused():
    row = b'<row><c><v>1</v></c><c s="0"/></row>'
    content = rewritten(workbook(Products=MUG), (b"</sheetData>", row * 100_100 + b"</sheetData>"))
    with pytest.raises(BadFile, match="more than 100,000 rows"):
        read(content)


def test_a_workbook_that_takes_too_long_is_refused():
    with pytest.raises(BadFile, match="took too long"):
        read(workbook(Products=MUG), seconds=-1)


def test_an_escaped_emoji_is_one_character_and_half_of_one_is_refused():
    def named(name):
        return read(workbook(Products=[HEADER, ["A", name, None, None, 8]]))

    assert named("Mug _xD83D__xDE42_") == [("A", "Mug 🙂", "", "", 800)]
    assert named("Mug _xD83D_") == "Line 2: The name has half of a character in it. Retype it."
