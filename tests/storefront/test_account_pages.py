import re

import pytest

from shop.infra.outbox.delivery import deliver_due
from tests.support.selling import make_buyer

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_forgotten_password_is_replaced_through_the_mailed_link_once(client, mailoutbox):
    buyer = make_buyer()
    assert "Check your mail" in client.post("/accounts/password/reset/", {"email": buyer.email}, follow=True).text
    deliver_due()
    link = re.search(r"/accounts/password/reset/key/\S+", mailoutbox[0].body)[0]
    form = dict.fromkeys(("password1", "password2"), "a new long password")
    assert "My orders" in client.post(client.get(link).url, form, follow=True).text
    buyer.refresh_from_db()
    assert buyer.check_password(form["password1"])
    assert "has been used" in client.get(link, follow=True).text


@pytest.mark.parametrize(
    "path",
    ["email/", "password/change/", "password/set/", "reauthenticate/", "logout/", "inactive/", "confirm-email/x/"],
)
def test_every_account_page_has_the_shops_look_and_a_vietnamese_heading(signed_in, path):
    page = signed_in.get(f"/accounts/{path}", headers={"Accept-Language": "vi"}, follow=True).text
    assert "storefront/frame.css" in page
    assert not re.search(r"<h1>(.*?)</h1>", page, re.DOTALL)[1].isascii()
