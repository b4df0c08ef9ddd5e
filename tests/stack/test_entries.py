"""A raffle, a waiting list and a reminder on a phone, with real workers and mail."""

import json
import re
import uuid

import psycopg
import pytest
from playwright.sync_api import expect

from deploy.local import postgres
from loadtests.management import DemoSale
from tests.support.patience import wait_until
from tests.support.shopper import Shopper

PHONE = {"viewport": {"width": 390, "height": 800}}


def demo_sale(shop, *options):
    slug = f"line-{uuid.uuid4().hex[:8]}"
    return json.loads(shop.manage("demo_sale", f"--slug={slug}", "--stock=1", "--hold=600", *options).stdout)


def sql(shop, statement, *values):
    with psycopg.connect(postgres.url(shop.stack)) as database:
        database.execute(statement, values)


def arrive(browser, shop, sale, number):
    shopper = Shopper(browser, shop, sale["tokens"][number], **PHONE)
    shopper.page.goto("/orders/")
    shopper.email = shopper.page.locator(".account nav p").inner_text()
    shopper.page.goto(f"/sales/{sale['sale']}/")
    return shopper


def sees(shopper, words):
    expect(shopper.page.get_by_text(words).first).to_be_visible()
    shopper.check_page()
    shopper.page.set_viewport_size(PHONE["viewport"])


def test_a_raffle_is_entered_drawn_declined_and_paid_for(browser, shop):
    sale = demo_sale(shop, "--buyers=3", "--raffle=3600")
    shoppers = [arrive(browser, shop, sale, number) for number in range(3)]
    sees(shoppers[0], "This is a raffle")
    expect(shoppers[0].page.get_by_role("button", name="Buy now")).to_be_hidden()
    for shopper in shoppers:
        shopper.press("Enter the raffle")
        expect(shopper.page.get_by_text("One entry for each person")).to_be_visible()
        (shopper.tap_twice if shopper is shoppers[0] else shopper.press)("Enter the raffle")
        expect(shopper.page.get_by_text("You are in the draw")).to_be_visible()
    sees(shoppers[0], "Your ticket")

    sql(shop, "UPDATE sales_sale SET draws_at = now() WHERE slug = %s", sale["sale"])
    page = shoppers[0].page

    def published():
        return page.request.get(f"/sales/{sale['sale']}/raffle/entries.csv")

    wait_until(lambda: published().ok)
    tickets = [line.split(",")[0] for line in published().text().split()[1:]]
    first, second, last = sorted(shoppers, key=lambda each: tickets.index(each.page.locator("code").first.inner_text()))

    first.mail(first.email, "You have won")
    first.page.reload()
    sees(first, "You have won")
    first.press("Decline")
    second.page.goto(re.search(r"http\S+/orders/\S+", second.mail(second.email, "You have won"))[0])
    second.pay()
    last.page.goto(re.search(r"http\S+/entry/", last.mail(last.email, "The raffle .* is over"))[0])
    sees(last, "You did not win this time")
    last.page.get_by_role("link", name="Check the draw").click()
    sees(last, "python3 check_draw.py")
    script = last.page.get_by_role("link", name="check_draw.py").get_attribute("href")
    assert "def check" in page.request.get(script).text()
    assert shop.management.audit(sale["sale"]).returncode == 0


@pytest.mark.long
def test_a_reminder_and_then_a_waiting_list(browser, shop):
    sale = demo_sale(shop, "--buyers=2", "--waitlist", "--starts-in=1800")
    shopper = arrive(browser, shop, sale, 0)
    page = shopper.page
    page.get_by_role("link", name="Remind me by mail").click()
    shopper.press("Remind me by mail")
    sees(shopper, "We will mail")
    page.goto(re.search(r"http\S+/unsubscribe/\S+", shopper.mail(shopper.email, "opens"))[0])
    sees(shopper, "You are unsubscribed")

    sql(shop, "UPDATE sales_sale SET starts_at = now() WHERE slug = %s", sale["sale"])
    page.goto(f"/sales/{sale['sale']}/")
    join = page.get_by_role("button", name="Join the waiting list")
    expect(page.get_by_role("button", name="Buy now")).to_be_enabled()
    expect(join).to_be_hidden()
    hold = shop.order(DemoSale(sale["sale"], sale["skus"], []), sale["tokens"][1]).json()
    sees(shopper, "Join the waiting list")  # With no reload.
    join.click()
    sees(shopper, "When your turn comes")
    join.click()
    sees(shopper, "You are number 1 in line")
    shopper.press("Leave the waiting list")
    sees(shopper, "You have left")
    join.click()
    expect(page.get_by_text("You are number 1 in line")).to_be_visible()

    shop.call("POST", f"/orders/{hold['id']}/cancel", sale["tokens"][1])
    shopper.mail(shopper.email, "It is your turn")
    page.goto("/orders/")
    page.get_by_role("link", name="My entries").click()
    sees(shopper, "Your raffles, waiting lists and reminders")
    page.locator(".linked a").click()
    page.get_by_role("link", name="Give your address and pay").click()
    shopper.pay()
    shopper.mail(shopper.email, "is paid")
