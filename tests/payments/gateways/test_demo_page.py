from datetime import UTC, datetime, timedelta

import pytest

from shop.payments.gateways import ChargeState


@pytest.mark.parametrize(
    ("amount", "currency", "shown"), [(49_900, "USD", "$499.00"), (500, "JPY", "¥500"), (1_250, "KWD", "KWD1.250")]
)
def test_the_page_shows_the_amount_and_that_it_is_a_demo(demo, provider, payment, amount, currency, shown):
    page = provider.request("GET", demo.start(payment(amount=amount, currency=currency)).url)
    assert f"<h1>{shown}</h1>" in page.text
    assert "No real money" in page.text


def test_the_shops_text_stays_text(demo, provider, payment):
    charge = demo.start(payment(description="<script>$amount</script>", return_url='http://localhost/"><b>'))
    page = provider.request("GET", charge.url).text
    assert "&lt;script&gt;$amount&lt;/script&gt;" in page
    assert "<b>" not in page


def test_paying_twice_charges_once_and_returns_to_the_shop(demo, provider, payment):
    request = payment()
    charge = demo.start(request)
    for _ in range(2):
        answer = provider.pay(charge.url)
        assert (answer.status_code, answer.headers["Location"]) == (303, request.return_url)
    assert len(provider.events(charge.reference)) == 1


def test_it_takes_the_money_after_the_hold_has_lapsed_and_the_charge_was_expired(demo, provider, payment):
    charge = demo.start(payment(expires_at=datetime.now(UTC) - timedelta(minutes=1)))
    demo.expire(charge.reference)
    assert "hold has ended" in provider.request("GET", charge.url).text
    provider.pay(charge.url)
    assert demo.fetch(charge.reference).state == ChargeState.PAID


def test_a_decline_after_paying_undoes_nothing(demo, provider, payment):
    charge = demo.start(payment())
    provider.pay(charge.url)
    assert "This is paid" in provider.decline(charge.url).text
    assert demo.fetch(charge.reference).state == ChargeState.PAID


def test_it_can_be_told_to_decline_every_card(demo, provider, payment):
    charge = demo.start(payment())
    provider.behave(cards="decline")
    assert "was declined" in provider.pay(charge.url).text
    assert demo.fetch(charge.reference).state == ChargeState.OPEN


@pytest.mark.parametrize(
    ("form", "error"),
    [
        ({}, "outcome must be one of: paid, declined."),
        ({"outcome": "paid", "webhook": "thrice"}, "webhook must be one of: once, twice, late, never."),
    ],
)
def test_a_bad_form_is_told_what_is_allowed_and_charges_nothing(demo, provider, payment, form, error):
    charge = demo.start(payment())
    answer = provider.submit(charge.url, **form)
    assert (answer.status_code, answer.json()) == (400, {"error": error})
    assert demo.fetch(charge.reference).state == ChargeState.OPEN
