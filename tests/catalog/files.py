"""Catalogue files and pictures for the tests."""

import io

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from PIL import Image

from shop.catalog.importing import plan_import, read_file, write_plan
from shop.catalog.listing import list_catalogue

HEADER = "sku,name,variant,description,price\n"


def opened(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read(content, **options):
    """The rows as tuples, or the problems as text if there are any."""
    reading = read_file(opened(content), **options)
    rows = [(row.sku, row.name, row.variant, row.description, row.price) for row in reading.rows]
    return "\n".join(map(str, sorted(reading.problems))) or rows


def load(content):
    plan = plan_import(read_file(opened(content)))
    write_plan(plan)
    return plan


def export():
    call_command("export_products", stdout=(output := io.StringIO(newline="")))
    return output.getvalue()


def catalogue():
    return [(each.sku, each.name, each.variant, each.description, each.price) for each in list_catalogue()]


def workbook(edit=None, **sheets):
    """A cell given as a pair is a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row, 1):
                value, shown_as = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(line, column, value).number_format = shown_as
    if edit:
        edit(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def picture(image=None, kind="PNG", name="picture.png", **options):
    (image or Image.new("RGB", (500, 250), "teal")).save(content := io.BytesIO(), kind, **options)
    return SimpleUploadedFile(name, content.getvalue())
