import io

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from shop.catalog import listing
from shop.catalog.importing import BadFile, BadRows, plan_import, read_file, write_plan
from shop.catalog.importing.cells import tidy
from shop.catalog.models import Product, Variant

from .files import HEADER, catalogue, export, load, opened

pytestmark = pytest.mark.django_db

TEES = HEADER + "TEE-S,Tee,Small,Soft,10\n007,Mug,,,5\nTEE-L,Tee,Large,,12\n"


def products():
    return [[variant.sku for variant in product.variants.all()] for product in Product.objects.order_by("id")]


def problems(content):
    before = catalogue()
    with pytest.raises(BadRows) as refused:
        load(content)
    assert catalogue() == before
    return "\n".join(map(str, refused.value.problems))


def test_the_commands_take_a_catalogue_in_and_out(tmp_path):
    (file := tmp_path / "products.csv").write_text(TEES)
    call_command("import_products", file, "--dry-run", stdout=io.StringIO())
    assert catalogue() == []
    call_command("import_products", file, stdout=(output := io.StringIO()))
    assert output.getvalue() == "Imported: 3 added, 0 updated, 0 unchanged.\n"
    assert export().splitlines() == [
        "sku,name,variant,description,price",
        "TEE-S,Tee,Small,Soft,10.00",
        "TEE-L,Tee,Large,Soft,12.00",
        "007,Mug,,,5.00",
    ]
    file.write_text(HEADER + "NEW,Cap,,,1\nTEE-S,Tee,Small,Soft,free\n7,Mug,,,5\n")
    with pytest.raises(CommandError, match=r"2 rows have problems. Nothing was changed.\nLine 3: .*\nLine 4: "):
        call_command("import_products", file)
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_products", tmp_path / "other.csv")
    assert Variant.objects.count() == 3


def test_rows_update_by_sku_and_leave_alone_what_the_file_lacks():
    load(TEES)
    assert load(TEES).summary == "0 added, 0 updated, 3 unchanged"
    assert load("sku,price\ntee-s,11\n007,5\n").summary == "0 added, 1 updated, 1 unchanged"
    load(HEADER + "TEE-L,Shirt,Big,,12\nTEE-M,shirt,Medium,,11\nMUG-L,Mug,Large,Tall,6\n")
    assert catalogue() == [
        ("TEE-S", "Shirt", "Small", "Soft", 1100),
        ("TEE-L", "Shirt", "Big", "Soft", 1200),
        ("TEE-M", "Shirt", "Medium", "Soft", 1100),
        ("007", "Mug", "", "Tall", 500),
        ("MUG-L", "Mug", "Large", "Tall", 600),
    ]
    load("sku,description\n007,\nMUG-L,\n")
    assert Product.objects.get(name="Mug").description == ""


def test_products_may_share_a_name_and_a_new_variant_must_then_say_which():
    plan = load(HEADER + "A,Mug,,,1\nB,Mug,,,1\nC,Cap,Red,Wool,1\nD,Cap,Blue,Cotton,1\n")
    assert products() == [["A"], ["B"], ["C"], ["D"]]
    assert plan.notes == ["Line 3 makes another product named “Mug”. So do 1 more."]
    assert "2 products are named “Mug”" in problems(HEADER + "E,Mug,Large,,1\n")
    load(HEADER + "A,Mug,,,1\nE,Mug,Large,,1\nF,Cap,Green,Wool,1\n")
    assert products() == [["A", "E"], ["B"], ["C", "F"], ["D"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sku,name\nTEE-S,Tee\nTEE-L,Shirt\n", "Line 3: This and line 2 are variants of “Tee”, so they need the same"),
        ("sku,price\nTEE-S,1\ntee-s,2\n", "is on line 2 too"),
        ("sku,variant\nTEE-S,large\n", "“Tee” would have two variants named “large”"),
        ("sku,price\nNEW,1\n", "needs a column “name”"),
        (HEADER + "7,Mug,,,5\n", "may be “007”"),
        *[(HEADER + f'"{sku}",Cap,,,5\n', "a spreadsheet rewrote") for sku in ["4.00638E+12", "1,001", "1001.0"]],
    ],
)
def test_a_row_that_could_mean_two_things_is_refused(content, cause):
    load(TEES)
    assert cause in problems(content)


def test_nothing_stays_if_the_last_write_fails():
    load(TEES)
    plan = plan_import(read_file(opened(HEADER + "007,Cup,,,9\nNEW,Cap,,,1\n")))
    load(HEADER + "NEW,Hat,,,2\n")
    before = catalogue()
    with pytest.raises(BadFile, match="during the import"):
        write_plan(plan)
    assert (catalogue(), Product.objects.count()) == (before, 3)


def test_an_export_in_batches_fills_an_empty_shop_with_the_same_products(monkeypatch):
    monkeypatch.setattr(listing, "BATCH", 2)
    load(TEES + 'B,Mug,,,1\nC,=1+1,\'@x,"-a\n""b",1\n')
    before, exported = products(), export()
    assert "C,'=1+1,'@x,\"'-a" in exported
    Product.objects.all().delete()
    load(exported)
    assert (products(), export()) == (before, exported)


def text(most):
    tricky = st.text("=+-@'\"\t\r\n ,;0e\u0301\xa0", max_size=6)
    return tricky | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=most)


def filled(most):
    return text(most).filter(lambda each: tidy(each.strip()))


SKUS = filled(10).map(str.strip) | st.sampled_from(["7", "007", "a", "A", "1.5E+10", '="7"', "sku", "1,001"])
VARIANTS = st.tuples(st.integers(0, 2), SKUS, text(10), st.integers(0, 10**12))


@settings(max_examples=settings.default.max_examples // 2, suppress_health_check=list(HealthCheck))
@given(
    currency=st.sampled_from(["USD", "VND", "KWD"]),
    named=st.lists(st.tuples(filled(20) | st.just("Mug"), text(20)), min_size=3, max_size=3),
    variants=st.lists(VARIANTS, max_size=5, unique_by=lambda each: tidy(each[1])),
)
@example(currency="USD", named=[("Mug", " '=")], variants=[(0, "A", "", 0)])
def test_export_then_import_changes_nothing(settings, currency, named, variants):
    settings.CURRENCY = currency
    with transaction.atomic():
        made = Product.objects.bulk_create(Product(name=name, description=about) for name, about in named)
        Variant.objects.bulk_create(
            Variant(product=made[product], sku=sku, name=name, list_price=price)
            for product, sku, name, price in variants
        )
        before = catalogue()
        assert load(export()).unchanged == len(variants)
        assert catalogue() == before
        transaction.set_rollback(True)
