from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F, Value
from django.utils import timezone

from shop.accounts.erasing import erase_customer
from shop.accounts.models import FormerMailbox, MailboxOf, User
from shop.catalog.models import Product
from shop.checkout import draft
from shop.demo.sales import put_up
from shop.eligibility.lapses import is_last_chance
from shop.eligibility.throwaway import ThrowawayEmail
from shop.infra.statements import Statement
from shop.orders.models import Order
from shop.orders.refusals import LimitReached
from shop.orders.steps import cancel_hold, cancel_order
from shop.waiting.refusals import TooManyLapses
from tests.support.people import OnPages, code_for, confirmed_user, mail_to
from tests.support.racing import outcomes, race
from tests.support.selling import buy, differences, make_buyer, make_sale, run_out_of_time


def person(email):
    return confirmed_user(email, password=None)


def test_which_addresses_are_one_mailbox():
    mailboxes = {
        "an@example.com": ["an@example.com", "an+1@example.com", "an+a+b@example.com", '"an+@"@example.com'],
        "an@gmail.com": ["a.n@gmail.com", "a.n+x.y@googlemail.com", '"a\\n"@gmail.com'],
        "a.n@example.com": ["a.n@example.com"],
        "a.n@notgmail.com": ["a.n@notgmail.com"],
        "+8490@example.com": ["+8490@example.com", "+8490+1@example.com"],
    }
    make_buyer()
    for mailbox, emails in mailboxes.items():
        assert {User.objects.values_list(MailboxOf(Value(email)), flat=True).get() for email in emails} == {mailbox}


@pytest.mark.parametrize("control", [False, True])
def test_aliases_that_order_at_once_get_one_share(strategy, monkeypatch, control):
    sale, product = make_sale(stock={}), Product.objects.create(name="Shirt")
    for size in "SMLX":  # So that no lock on stock lines them up.
        put_up(sale, product, sku=size, price=100, list_price=100, units=5)
    if control:  # Each locks only its own account, and waits until all have counted.
        own_row = "SELECT FROM accounts_user WHERE id = %s FOR NO KEY UPDATE"
        monkeypatch.setattr(draft, "_lock_customer", lambda buyer: Statement(own_row, [buyer.user_id]))
        monkeypatch.setattr(draft, "_CHECK_FOREIGN_KEYS", Statement("SELECT FROM pg_sleep(0.3)"))
    aliases = [person(email) for email in ("an@gmail.com", "a.n@gmail.com", "an+1@gmail.com", "an+2@googlemail.com")]
    ended = outcomes(race(partial(buy, alias, {size: 1}) for alias, size in zip(aliases, "SMLX", strict=True)))
    if control:
        assert ended["ok"] > 1
    else:
        assert (ended, differences()) == ({"ok": 1, "limit_reached": 3}, [])


def test_an_aliass_lapsed_hold_frees_the_share_and_mail_goes_to_the_address_as_typed():
    make_sale(stock=5)
    run_out_of_time(buy(person("an@gmail.com")))
    assert buy(person("a.n+shop@gmail.com")).status == "held"
    OnPages().ask_for_code("a.n+shop@gmail.com")
    assert mail_to("a.n+shop@gmail.com")[-1].to == ["a.n+shop@gmail.com"]


def test_moving_an_account_after_it_bought_does_not_free_its_mailbox():
    make_sale(stock=5)
    order, client = buy(first := confirmed_user("an+1@example.com")), OnPages()
    client.sign_in(first.email)
    client.give_password_again()
    client.change_email("elsewhere@example.com")
    client.confirm(code_for("elsewhere@example.com"))
    assert client.account == "elsewhere@example.com"
    with pytest.raises(LimitReached):
        buy(person("an+2@example.com"))

    cancel_order(order_id=order.id, customer_id=first.pk)
    erase_customer(first.pk)
    assert not FormerMailbox.objects.exists()


def cancel_after(share_of_hold, buyer):
    order = buy(buyer)
    earlier = (order.expires_at - order.created_at) * share_of_hold
    Order.objects.filter(pk=order.pk).update(created_at=F("created_at") - earlier, expires_at=F("expires_at") - earlier)
    cancel_order(order_id=order.id, customer_id=buyer.pk)


@pytest.mark.parametrize(("share_of_hold", "cancels"), [(0.99, 3), (0.51, 3), (0.26, 6), (0.11, 14)])
def test_no_rhythm_of_cancelling_keeps_a_unit_for_ever(share_of_hold, cancels):
    make_sale(stock=1, lapse_limit=3)
    aliases = [person(f"an+{number}@example.com") for number in range(2)]
    for number in range(cancels):
        cancel_after(share_of_hold, aliases[number % 2])
    with pytest.raises(TooManyLapses):
        buy(aliases[0])

    Order.objects.update(**{time: F(time) - timedelta(days=1) for time in ("created_at", "expires_at", "given_up_at")})
    assert buy(aliases[0]).status == "held"


def test_a_prompt_cancel_and_one_by_staff_do_not_bar_anyone():
    make_sale(stock=1, lapse_limit=1)
    buyer = make_buyer()
    for _ in range(5):
        cancel_after(0.01, buyer)
    order = buy(buyer)
    Order.objects.filter(pk=order.pk).update(created_at=timezone.now() - timedelta(days=0.5))
    cancel_hold(order_id=order.id, record=lambda: None)
    assert buy(buyer).status == "held"


def test_the_hold_that_would_bar_its_buyer_is_known_beforehand():
    make_sale(stock=1, lapse_limit=3)
    buyer, warned = make_buyer(), []
    for _ in range(3):
        warned.append(is_last_chance(order := buy(buyer)))
        run_out_of_time(order)
    assert warned == [False, False, True]
    with pytest.raises(TooManyLapses):
        buy(buyer)


@pytest.mark.parametrize("email", ["an@mailinator.com", "an@any.mailinator.com"])
def test_a_sale_can_refuse_throwaway_mail_also_on_a_retry(email):
    make_sale(stock=5, refuses_throwaway_mail=True)
    make_sale("open", stock={"B": 5})
    buyer = person(email)
    for _ in range(2):
        with pytest.raises(ThrowawayEmail):
            buy(buyer, key="same")
    assert buy(buyer, {"B": 1}, sale="open").status == buy(person("an@gmail.com")).status == "held"
