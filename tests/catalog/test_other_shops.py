"""Other shops' exports. Each file here is written in the shape that one of them has."""

import csv
import io

import pytest
from django.core.management import CommandError, call_command

from shop.catalog.importing import BadRows, Question
from shop.catalog.importing.markup import plain_text
from shop.catalog.models import Product

from .files import HEADER, catalogue, export, load, read, workbook

pytestmark = pytest.mark.django_db

CATALOGUE = [
    ("CAP-S", "Café cap", "Small, Red", "Light & dry.", 1800),
    ("CAP-L", "Café cap", "Large, Red", "Light & dry.", 1950),
    ("00420", "Tin mug", "", "Holds 300 ml.", 900),
]
SHAPES = {
    "Shopify": """\
Handle,Title,Body (HTML),Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Price,\
Variant Compare At Price,Image Src,SEO Description,Price / International,Cost per item
cap,Café cap,<p>Light &amp; dry.</p>,Hats,Size,Small,Colour,Red,CAP-S,18.00,25.00,https://example.com/a.jpg,Buy,30,4
cap,,,,,Large,,Red,CAP-L,19.50,,https://example.com/b.jpg,,,
cap,,,,,,,,,,,https://example.com/c.jpg,,,
mug,Tin mug,Holds 300 ml.,,Title,Default Title,,,'00420,9.00,,,,,
""",
    "WooCommerce": """\
ID,Type,SKU,Name,Short description,Description,Sale price,Regular price,Parent,Attribute 1 name,Attribute 1 value(s),\
Attribute 2 name,Attribute 2 value(s)
8,"variation, virtual",CAP-S,Café cap - Small,,Its own words,15,18,id:7,Size,Small,Colour,Red
7,variable,CAP,Café cap,Short,Light &amp; dry.\\n,,,,Size,"Small, Large",Colour,Red
5,simple,00420,Tin mug,Holds 300 ml.,,,9,,Material,"Tin, Enamel",,
6,grouped,SET,Camping set,,,,,,,,,
9,variation,CAP-L,Café cap - Large,,,,19.5,CAP,Size,Large,Colour,Red
""",
    "BigCommerce": """\
Item,ID,Name,Type,SKU,Options,Price,Cost Price,Retail Price,Description,Internal Image URL (Export)
Product,1,Café cap,physical,CAP,,18.00,3,0.00,<p>Light &amp; dry.</p>,
Variant,1,,,CAP-S,Type=Rectangle|Name=Size|Value=SmallType=Swatch|Name=Colour|Value=Red[#ff0000],,,,,
Variant,2,,,CAP-L,Type=Rectangle|Name=Size|Value=LargeType=Swatch|Name=Colour|Value=Red[#ff0000],19.50,,,,
Image,3,,,,,,,,,https://example.com/a.jpg
Product,2,Tin mug,physical,00420,,9.00,,,Holds 300 ml.,
""",
    "older BigCommerce": """\
Item Type,Product Name,Product Type,Product Code/SKU,Product Description,Price
Product,Café cap,P,CAP,Light & dry.,18.00
  SKU,"[RB]Size=Small,[CS]Colour=Red:#ff0000",,CAP-S,,
  SKU,"[RB]Size=Large,[CS]Colour=Red:#ff0000",,CAP-L,,19.50
  Rule,[RB]Size=Large,,,,
Product,Tin mug,P,00420,Holds 300 ml.,9.00
""",
    "Wix": """\
handleId,fieldType,name,description,sku,price,surcharge,productOptionDescription1,productOptionDescription2
p1,Product,Café cap,<p>Light &amp; dry.</p>,,19,,Small;Large,#ff0000:Red
p1,Variant,,,CAP-S,,-1,Small,#ff0000:Red
p1,Variant,,,CAP-L,,0.5,Large,#ff0000:Red
p2,Product,Tin mug,Holds 300 ml.,00420,9,,,
""",
    "Magento": """\
sku,store_view_code,product_type,name,description,price,special_price,configurable_variations
CAP-S,,simple,Café cap-Small-Red,,18,15,
CAP-L,,simple,Café cap-Large-Red,,19.5,,
CAP,,configurable,Café cap,Light & dry.,,,"sku=CAP-S,size=Small,color=Red|sku=CAP-L,size=Large,color=Red"
00420,,simple,Tin mug,Holds 300 ml.,9,,
00420,fr,simple,Tasse,,,,
""",
    "Vendure": """\
name     ,description      ,optionValues ,sku   ,price
Café cap ,"Light & dry."   ,"Small|Red"  ,CAP-S ,18.00
         ,                 ,Large|Red    ,CAP-L ,19.50
Tin mug  ,"Holds 300 ml."  ,             ,00420 ,9.00
""",
    "Medusa": """\
Product Handle,Product Title,Product Description,Variant Id,Variant Title,Variant Sku,\
Variant Price EUR,Variant Price USD
cap,Café cap,Light & dry.,v1,"Small, Red",CAP-S,1,18
cap,Café cap,Light & dry.,v2,"Large, Red",CAP-L,1,19.5
mug,Tin mug,Holds 300 ml.,v3,,00420,1,9
""",
    "a list with sizes": """\
Item code,Item name,Size,Colour,Description,Retail price,Cost price
CAP-S,Café cap,Small,Red,Light & dry.,18,4
CAP-L,,Large,Red,,19.50,4
00420,Tin mug,,,Holds 300 ml.,9,2
""",
}
SHOPIFY = "Handle,Title,Option1 Value,Variant SKU,Variant Price\n"


def cells(text):
    return [[cell.strip() for cell in row] for row in csv.reader(io.StringIO(text))]


def as_german_excel(text):
    rows = [
        [cell.replace(".", ",") if cell.replace(".", "").isdigit() else cell for cell in row] for row in cells(text)
    ]
    csv.writer(saved := io.StringIO(), delimiter=";").writerows(rows)
    return saved.getvalue().encode("cp1252")


def as_workbook(text):
    def typed(cell):
        return float(cell) if cell.lstrip("-").replace(".", "").isdigit() and not cell.startswith("00") else cell

    return workbook(Products=[["Exported today"], [], *([typed(cell) for cell in row] for row in cells(text))])


def as_unicode_text(text):
    csv.writer(saved := io.StringIO(), delimiter="\t", quoting=csv.QUOTE_ALL).writerows(cells(text))
    return saved.getvalue().encode("utf-16")


def problems(content):
    with pytest.raises(BadRows) as refused:
        load(content)
    return "\n".join(map(str, refused.value.problems))


@pytest.mark.parametrize("save", [str, as_german_excel, as_workbook, as_unicode_text])
@pytest.mark.parametrize("shop", SHAPES)
def test_each_shape_gives_the_same_catalogue_however_it_was_saved(shop, save):
    load(saved := save(SHAPES[shop]))
    assert (catalogue(), Product.objects.count()) == (CATALOGUE, 2)
    assert load(saved).summary == "0 added, 0 updated, 3 unchanged"


def test_options_keep_their_order_when_the_columns_are_moved():
    csv.writer(saved := io.StringIO()).writerows(row[::-1] for row in cells(SHAPES["Shopify"]))
    load(saved.getvalue())
    assert catalogue() == CATALOGUE


def test_what_was_chosen_and_left_out_is_said():
    notes = " ".join(load(SHAPES["Shopify"]).notes + load(SHAPES["WooCommerce"]).notes)
    assert "is the column “Variant Price”, and not “Variant Compare At Price” or “Price / International”" in notes
    assert "3 pictures were left out" in notes
    assert "The SKU on line 3 is that of a product with variants" in notes
    assert "There is no price on line 5" in notes
    far_along = f"sku,name,{','.join(f'Fact {number}' for number in range(40))},Amount\n"
    assert "“Amount”" in load(far_along).notes[0]


def test_a_wide_export_reprices_what_a_plain_list_brought_and_takes_no_date_for_a_price():
    load("sku,name,price\nHAT,Wool hat,20\n")
    others = ",".join(f"Fact {number}" for number in range(20))
    header = f"ID,Type,SKU,Name,Date sale price starts,{others},Sale price,Regular price\n"
    notes = load(f"{header}1,simple,HAT,Wool hat,2026-01-01{',' * 20},15,25\n").notes
    assert catalogue() == [("HAT", "Wool hat", "", "", 2500)]
    assert "is the column “Regular price”, and not “Sale price”." in notes[0]


def test_variations_without_their_parent_are_repriced_and_rename_nothing():
    load(SHAPES["WooCommerce"])
    header = "Type,SKU,Name,Description,Sale price,Regular price,Parent\n"
    load(header + "variation,CAP-S,Café cap - Small,,1,25,CAP\n")
    assert catalogue() == [(*CATALOGUE[0][:4], 2500), *CATALOGUE[1:]]
    assert "or the row of its parent" in problems(header + "variation,CAP-M,Café cap - Medium,,,25,CAP\n")


def test_a_handle_tells_namesakes_apart_and_finds_a_new_variants_product():
    load(first := SHOPIFY + "tee,Tee,S,A,1\ntee-2,Tee,M,B,1\ntee,,L,C,1\n")
    load(first + "tee-2,,S,D,1\n")
    skus = [[variant.sku for variant in product.variants.all()] for product in Product.objects.order_by("id")]
    assert skus == [["A", "C"], ["B", "D"]]


def test_a_missing_sku_is_made_the_same_each_time_and_that_is_said():
    rows = ["nửa-đêm,Nửa đêm,1/2,,5\n", "nửa-đêm,,12,,6\n"]
    plan = load(SHOPIFY + "".join(rows))
    assert "There is no SKU on 2 lines (2, 3), so one was made from the name." in plan.notes
    assert [sku[:-9] for sku, *_ in catalogue()] == ["nua-dem-12", "nua-dem-12"]
    assert load(SHOPIFY + "nửa-đêm,Nửa đêm,12,,6\n").unchanged == 1


def test_a_sku_that_is_stored_with_its_apostrophe_is_still_found():
    Product.objects.create(name="Mug").variants.create(sku="'007", list_price=1)
    assert load("Variant SKU,Variant Price\n'007,5\n").summary == "0 added, 1 updated, 0 unchanged"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("TITLE,PRICE,CURRENCY_CODE,SKU\nCase,230,HKD,A\n", "“HKD” is not the shop's, USD"),
        ('TITLE,PRICE,VARIATION 1 VALUES,SKU\nFern,14,"Small,Large","F-L,F-S"\n', "“F-L,F-S” is a list"),
        (SHOPIFY + "cap,Cap,S,A,18\ncap,,L,B,\n", "Line 3: The price is empty"),
        (SHOPIFY + "cap,Cap,S,A,18\nhat,,L,B,19\n", "Line 3: The name is empty"),
        (SHOPIFY + "cap,Cap,S,A,18\ncap,,L,A,19\n", "is on line 2 too"),
        (SHOPIFY + "cap,Cap,S,'01,18\ncap,,L,01,19\n", "is on line 2 too"),
        (SHOPIFY + "cap,Cap,M,A,18\ncap,,m,B,19\n", "the same name as that on line 2"),
        (SHAPES["older BigCommerce"] + "Rule,[RB]Size=Large,,,,5\n", "a rule that changes a price"),
        (SHAPES["Wix"].replace("-1", "-20"), "out of range with its surcharge"),
        (HEADER + "A,Mug,,,5\nB,,,,6\n", "Line 3: The name is empty"),
        (HEADER + ",Mug,,,5\n", "The SKU is empty"),
        (SHAPES["Vendure"] + "Total,,,,46.50\n", "Line 5: The SKU is empty"),
        ("sku,name,price,Store currency\nA,Mug,5,EUR\n", "“EUR” is not the shop's"),
    ],
)
def test_a_doubtful_row_is_refused_with_the_cause(content, cause):
    assert cause in problems(content)


@pytest.mark.parametrize(
    ("titles", "asked"),
    [
        ("sku,name,Price tax excluded,Unit price", "price: “Price tax excluded” or “Unit price”"),
        ("sku,name,Price,Regular price", "two columns for the price"),
        ("sku,name,Sale price", "Is the column “Sale price” the price?"),
        ("sku,name,Cost price", "Is the column “Cost price” the price?"),
        ("sku,name,Price (EUR),Unit price", "Which column is the price"),
        ("SKU,Variant SKU,price", "two columns for the SKU"),
        ("sku,name:en,name:vi,price", "Which column is the name"),
        ("Артикул;Имя;Цена", "Which column is the SKU"),
    ],
)
def test_a_doubtful_column_is_asked_about(titles, asked):
    with pytest.raises(Question, match=asked):
        read(titles + "\n")


def test_the_command_takes_the_answer_and_can_leave_out_bad_rows(tmp_path):
    (file := tmp_path / "list.csv").write_text("Nummer;Artikel;Preis;Preis\nA;Tee;5;6\nB;Mug;1;2\nB;Cup;3;4\n")

    def run(*options):
        call_command("import_products", file, *options, stdout=io.StringIO(), stderr=(notes := io.StringIO()))
        return notes.getvalue()

    answers = ["--column=sku=nummer", "--column=name=Artikel"]
    for options, said in [
        ([], "Answer with --column 'sku=TITLE' --column 'price=TITLE'"),
        (["--column=cost=Preis"], "NAME is one of sku, name"),
        ([*answers, "--column=price=Prix"], "There is no column “Prix”"),
        ([*answers, "--column=price=Preis"], "Give its number"),
        ([*answers, "--column=price=#4"], "Line 4: The SKU “B” is on line 3 too"),
    ]:
        with pytest.raises(CommandError, match=said):
            run(*options)
    assert "nothing was taken from 2 lines (3, 4)" in run(*answers, "--column=price=#4", "--skip-bad-rows")
    assert catalogue() == [("A", "Tee", "", "", 600)]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Roomy &amp;\nlight.</p>\n<ul>\n<li>One</li>\n<li><p>Two</p></li></ul>", "Roomy & light.\n\n• One\n• Two"),
        ("<p>Fits a <b>13&nbsp;inch</b><br>laptop.</p>", "Fits a 13 inch\nlaptop."),
        ("<b>One</b>\nTwo", "One\nTwo"),
        ('<style>p {}</style><p onclick="x()">Safe<script>alert(1)</script></p><!-- note -->', "Safe"),
        ("<table><tr><th>Size</th><td>M</td></tr><tr><th>Fit</th><td>Slim</td></tr></table>", "Size M\nFit Slim"),
        ("<p>1 &lt; 2</p>", "1 < 2"),
        *[(text, text) for text in ["Fits <13 inch> & more", "R&D; see &notes;", "Write to <shop@example.com>"]],
    ],
)
def test_html_becomes_readable_text(html, text):
    assert plain_text(html) == text


def test_what_staff_typed_survives_their_own_export_though_it_looks_like_html():
    Product.objects.create(name="Book", description="On <b>tags</b> &amp; more").variants.create(sku="A", list_price=1)
    assert load(export()).unchanged == 1
    load(HEADER + "A,Book,,On <b>other</b> tags,1\n")
    assert Product.objects.get().description == "On other tags"
