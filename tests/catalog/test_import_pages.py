import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from shop.accounts.models import User
from shop.catalog.importing import previews
from shop.catalog.jobs import prune_imports
from shop.catalog.models import Import, Product, Variant
from shop.infra.jobs import Run
from tests.support.forms import form_of

from .files import HEADER, catalogue, load

pytestmark = pytest.mark.django_db

PRODUCTS = "/admin/catalog/product/"


def upload(client, content):
    return client.post(f"{PRODUCTS}import/", {"file": SimpleUploadedFile("list.csv", content.encode())}, follow=True)


def confirm(client, preview):
    return client.post(preview.request["PATH_INFO"], form_of(preview), follow=True)


def test_nothing_changes_until_the_preview_is_confirmed_and_then_only_once(admin_client, stored):
    load(HEADER + "A,Mug,,,5\n")
    preview = upload(admin_client, HEADER + "A,Mug,,,6\nB,<b>Cap</b>,,,7\n")
    assert all(shown in preview.text for shown in ["$5.00", "$6.00", "&lt;b&gt;Cap"])
    assert (catalogue(), stored()) == ([("A", "Mug", "", "", 500)], set())

    assert "1 added, 1 updated, 0 unchanged" in confirm(admin_client, preview).text
    Variant.objects.filter(sku="A").update(list_price=900)
    assert "imported already" in confirm(admin_client, preview).text
    assert [price for *_, price in catalogue()] == [900, 700]
    assert (LogEntry.objects.get().object_repr, bytes(Import.objects.get().rows)) == ("Import of list.csv", b"")


def test_of_two_confirmations_that_began_together_one_writes(admin_client):
    fingerprint = form_of(upload(admin_client, HEADER + "A,Mug,,,5\n"))["fingerprint"]
    first, second = Import.objects.get(), Import.objects.get()
    assert previews.confirm(first, fingerprint=fingerprint)
    assert previews.confirm(second, fingerprint=fingerprint) is None


def test_a_preview_that_is_out_of_date_is_shown_afresh(admin_client):
    preview = upload(admin_client, HEADER + "A,Mug,,,6\n")
    load(HEADER + "A,Mug,,,5\n")
    fresh = confirm(admin_client, preview)
    assert "has changed since that preview" in fresh.text
    assert catalogue()[0][4] == 500
    confirm(admin_client, fresh)
    assert catalogue()[0][4] == 600


def answer(client, page, **answers):
    path = re.search(r'action="([^"]+/import/[^"]+)"', page.text)[1]
    fields = {name: value for name, value in form_of(page).items() if name != "fingerprint"}
    return client.post(path, fields | answers, follow=True)


def test_bad_rows_are_listed_and_cannot_be_confirmed_until_they_are_left_out(admin_client):
    page = upload(admin_client, HEADER + "A,Mug,,,5\nB,Cap,,,<i>\n")
    assert all(shown in page.text for shown in ["Line 3", "“&lt;i&gt;” is not a number", "Nothing was changed"])
    assert "Line 3" in admin_client.post(f"{PRODUCTS}import/{Import.objects.get().pk}/", {"fingerprint": ""}).text
    assert catalogue() == []
    preview = answer(admin_client, page, skip_bad_rows="on")
    assert "nothing was taken from line 3" in preview.text
    confirm(admin_client, preview)
    assert catalogue() == [("A", "Mug", "", "", 500)]


def test_each_preview_confirms_its_own_choice_of_columns(admin_client):
    first = upload(admin_client, "sku,name,price,Compare at price\nA,Mug,5,8\n")
    second = answer(admin_client, first, price="#4")
    assert ("$8.00" in first.text, "$8.00" in second.text) == (False, True)
    confirm(admin_client, first)
    assert catalogue() == [("A", "Mug", "", "", 500)]
    assert bytes(Import.objects.exclude(outcome="").get().file) == b""


def test_a_question_stays_until_it_has_an_answer_that_will_do(admin_client):
    page = upload(admin_client, "sku,name,Net price,Gross price (EUR)\nA,Mug,5,6\n")
    for price, said in [
        ("", "Which column is the price"),
        ("#9", "Which column is the price"),
        ("#4", "currency, USD"),
    ]:
        page = answer(admin_client, page, price=price)
        assert (said in page.text, "Confirm import" in page.text) == (True, False)
    assert "$5.00" in answer(admin_client, page, price="#3").text


def test_a_preview_is_forgotten_after_a_day(admin_client):
    old, new = (upload(admin_client, HEADER + f"{sku},Mug,,,5\n") for sku in "AB")
    Import.objects.filter(pk=Import.objects.earliest("created_at").pk).update(
        created_at=timezone.now() - previews.KEPT_FOR
    )
    prune_imports(Run(scheduled_for=timezone.now()))
    assert "Upload the file again" in confirm(admin_client, old).text
    assert "1 added" in confirm(admin_client, new).text


def test_the_export_streams_all_products_or_the_chosen_ones(admin_client):
    load(HEADER + "A,Áo,,,5\nB,Cap,,,7\n")
    everything = admin_client.get(f"{PRODUCTS}export/")
    assert b"".join(everything.streaming_content).decode().split() == [
        f"\ufeff{HEADER.strip()}",
        "A,Áo,,,5.00",
        "B,Cap,,,7.00",
    ]
    chosen = admin_client.post(PRODUCTS, {"action": "export", "_selected_action": Product.objects.get(name="Cap").pk})
    assert b"".join(chosen.streaming_content).split()[1:] == [b"B,Cap,,,7.00"]


def test_looking_allows_an_export_and_no_import(client, admin_client):
    preview = upload(admin_client, HEADER + "A,Mug,,,5\n")
    client.force_login(viewer := User.objects.create_user("viewer@example.com", is_staff=True))
    assert client.get(f"{PRODUCTS}export/").status_code == 403
    viewer.user_permissions.add(Permission.objects.get(codename="view_product"))
    assert client.get(f"{PRODUCTS}export/").status_code == 200
    assert [upload(client, HEADER).status_code, confirm(client, preview).status_code] == [403, 403]
