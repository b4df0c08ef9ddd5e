import re
import shutil

import pytest
from django.conf import settings as shop_settings
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import translation

from config.env import ROOT
from shop.accounts.models import User
from shop.catalog.money import format_money
from shop.infra.outbox.delivery import deliver_due
from shop.orders.events import Kind, announce
from shop.orders.models import Order
from shop.orders.steps import fulfil_order
from shop.payments.models import RefundReason
from shop.sales.countries import countries
from shop.sales.models import Offer
from tests.entries.lines import drawn, make_raffle
from tests.support.api import Shopper
from tests.support.paying import ADDRESS
from tests.support.selling import make_sale

VIETNAMESE = {"Accept-Language": "vi-VN,vi;q=0.9,en;q=0.8"}
BUY, FORM = "/sales/drop/buy/?sku=A", {"quantity": 1, "key": "k"}
with_database = pytest.mark.django_db(transaction=True)


@pytest.fixture
def locale_copy(settings, tmp_path):
    settings.LOCALE_PATHS = [shutil.copytree(ROOT / "locale", tmp_path / "locale")]
    return settings.LOCALE_PATHS[0]


def test_every_message_is_translated_and_compiled(locale_copy):
    call_command("translations")

    text = (locale_copy / "vi/LC_MESSAGES/django.po").read_text()
    assert all(each in text for each in ("Add to basket", "This sale has ended.", "Forgot your password?"))
    for compiled in locale_copy.rglob("*.mo"):
        committed = ROOT / "locale" / compiled.relative_to(locale_copy)
        assert compiled.read_bytes() == committed.read_bytes(), "Run ./dev manage translations"


def test_a_new_message_a_wrong_placeholder_and_a_new_language_are_found(locale_copy, settings):
    settings.LANGUAGES = [*settings.LANGUAGES, ("pt-br", "Português")]
    file = locale_copy / "vi/LC_MESSAGES/django.po"
    file.write_text(file.read_text().replace("Add to basket", "Old words").replace("Còn %(count)s", "Còn %(number)s"))

    with pytest.raises(CommandError) as refusal:
        call_command("translations")

    assert "vi 'Add to basket': not translated" in str(refusal.value)
    assert "vi '%(count)s left': unknown named placeholder 'number'" in str(refusal.value)
    assert "pt_BR 'Add to basket': not translated" in str(refusal.value)


def test_nginx_knows_the_same_languages():
    lists = re.findall(r"\(([a-z-]+(?:\|[a-z-]+)*)\)", (ROOT / "deploy/nginx/cached.conf").read_text())
    assert [set(each.split("|")) for each in lists] == [set(dict(shop_settings.LANGUAGES))] * 2


@pytest.mark.parametrize(
    ("language", "currency", "shown"),
    [("vi", "VND", "1.250.000\xa0₫"), ("en", "VND", "₫1,250,000"), ("vi", "USD", "12.500,00\xa0US$")],
)
def test_prices_follow_the_currency_and_the_language(language, currency, shown):
    with translation.override(language):
        assert format_money(1_250_000, currency) == shown


def test_countries_are_named_and_sorted_in_the_language():
    with translation.override("vi"):
        names = list(countries().values())
    assert names.index("Áo") < names.index("Bỉ") < names.index("Dominica") < names.index("Đức") < names.index("Pháp")


@pytest.mark.parametrize(
    ("back", "goes_to"),
    [("/basket/?a=b", "/basket/?a=b"), ("https://other.example/", "/"), ("//other.example", "/"), ("", "/")],
)
def test_the_switch_beats_the_browsers_language_and_stays_in_the_shop(client, back, goes_to):
    assert "Giỏ hàng" in client.get("/basket/", headers=VIETNAMESE).text
    assert client.get("/language/en/", {"next": back}).url == goes_to
    assert "Your basket is empty" in client.get("/basket/", headers=VIETNAMESE).text
    assert client.get("/language/xx/").status_code == 404


@with_database
def test_a_page_is_refused_in_vietnamese_and_the_api_and_admin_stay_english(signed_in):
    make_sale(stock=0)
    assert "Product A đã hết hàng." in signed_in.post(BUY, FORM, headers=VIETNAMESE).text
    shopper = Shopper()
    shopper.cookies["language"] = "vi"
    assert shopper.order().json()["detail"] == "Product A is sold out."
    assert '<html lang="en"' in shopper.get("/admin/login/").text


@with_database
def test_signing_up_is_in_vietnamese_with_its_errors_and_mail(client, mailoutbox):
    form = {"email": "new@example.com", "password1": "123"}
    assert "Mật khẩu này quá ngắn" in client.post("/accounts/signup/", form, headers=VIETNAMESE).text
    client.post("/accounts/signup/", form | {"password1": "a long password"}, headers=VIETNAMESE)
    deliver_due()
    assert "Xác nhận email" in mailoutbox[0].subject
    assert User.objects.get().language == "vi"


@with_database
def test_a_winner_is_told_in_the_language_that_they_entered_in(signed_in, mailoutbox):
    make_raffle()
    signed_in.post("/sales/drop/entry/", {"sku": "A"}, headers=VIETNAMESE)
    drawn()
    deliver_due()
    (mail,) = mailoutbox
    assert "thanh toán" in mail.body


@with_database
def test_order_mail_is_in_the_language_that_the_buyer_paid_in_whoever_sends_it(signed_in, mailoutbox):
    make_sale(stock=1)
    Offer.objects.update(price=0)
    signed_in.post(signed_in.post(BUY, FORM).url, ADDRESS, headers=VIETNAMESE)
    fulfil_order(order_id=Order.objects.get().id)
    with transaction.atomic():
        announce(Kind.REFUNDED, [Order.objects.get().id], note=RefundReason.STAFF.label, amount=150)
    deliver_due()
    bodies = "".join(mail.body for mail in mailoutbox)
    assert all(text in bodies for text in ("Cảm ơn bạn", "đang trên đường", "đã hoàn tiền", "1,50\xa0US$", "Việt Nam"))
