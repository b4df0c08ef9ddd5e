"""Accounts in a real browser, with every button tapped twice."""

import json
import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.people import PASSWORD, totp
from tests.support.shopper import Shopper


def an_address():
    return f"{uuid.uuid4().hex[:8]}@example.com"


def sign_up(shopper, email):
    page = shopper.page
    page.goto("/accounts/signup/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    shopper.tap_twice("Create an account")
    shopper.type_code(email, "Confirm your email")
    shopper.tap_twice("Confirm")
    expect(page.get_by_role("heading", name="My orders")).to_be_visible()


def give_password(shopper, password=PASSWORD):
    expect(shopper.page.get_by_role("heading", name="Show that it is you")).to_be_visible()
    shopper.check_page()
    shopper.page.get_by_label("Password").fill(password)
    shopper.tap_twice("Confirm")


def sign_in_to_the_admin(shopper, email):
    shopper.page.goto("/admin/")
    shopper.page.fill("[name=username]", email)
    shopper.page.fill("[name=password]", PASSWORD)
    shopper.tap_twice("Log in")


def make_owner(shop):
    email = an_address()
    made = shop.manage("shell", "--command", f"User.objects.create_superuser({email!r}, {PASSWORD!r})")
    assert made.returncode == 0, made.stderr
    return email


def test_someone_signs_up_changes_their_address_takes_their_data_and_leaves(shop, browser):
    page, old, new = (shopper := Shopper(browser, shop)).page, an_address(), an_address()
    sign_up(shopper, old)
    page.go_back()
    expect(page.get_by_role("heading", name=re.compile("My orders|Email address"))).to_be_visible()

    page.goto("/accounts/email/")
    page.get_by_label("Email").fill(new)
    shopper.tap_twice("Change my address")
    give_password(shopper)
    shopper.type_code(new, "Confirm your email")
    shopper.check_page()
    shopper.tap_twice("Confirm")
    expect(page.locator(".title")).to_contain_text(f"{new} Confirmed")
    assert new in shopper.mail(old, "has a new address")

    page.get_by_role("link", name="My data").click()
    shopper.check_page()
    with page.expect_download() as download:
        shopper.press("Download my data")
    assert new in json.dumps(json.loads(download.value.path().read_text()))

    (second_tab := page.context.new_page()).goto("/accounts/email/")
    page.get_by_role("link", name="Erase my account").click()
    shopper.check_page()
    shopper.tap_twice("Erase my account")
    expect(page.get_by_text("Your account is erased")).to_be_visible()
    second_tab.reload()
    expect(second_tab.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_reset_on_another_device_leads_back_to_the_order(shop, browser):
    sale = shop.demo_sale(stock=1, buyers=1)
    page, email = (shopper := Shopper(browser, shop)).page, f"{sale.sale}-1@example.com"
    page.goto(f"/sales/{sale.sale}/")
    shopper.press("Buy now")
    page.get_by_role("link", name="Forgot").click()
    page.get_by_label("Email").fill(email)
    with page.expect_navigation():
        page.get_by_label("Email").press("Enter")

    page = (phone := Shopper(browser, shop)).page
    page.goto(re.search(r"http\S+/key/\S+", phone.mail(email, "(?i)reset|new password"))[0])
    for name in ("password1", "password2"):
        page.fill(f"[name={name}]", PASSWORD)
    phone.check_page()
    phone.tap_twice(re.compile("password", re.IGNORECASE))
    expect(page.get_by_role("heading", name="Your order")).to_be_visible()


def test_an_owner_sets_up_a_second_factor_and_comes_back_with_a_recovery_code(shop, browser):
    page, email = (owner := Shopper(browser, shop)).page, make_owner(shop)
    sign_in_to_the_admin(owner, email)
    page.goto("/accounts/2fa/")
    owner.check_page()
    page.get_by_role("link", name="Set up a second factor").click()
    give_password(owner)
    owner.check_page()
    page.fill("[name=code]", totp(page.inner_text("#secret")))
    owner.tap_twice("Confirm")
    code = page.locator(".codes code").first.inner_text()
    owner.check_page()

    page = (again := Shopper(browser, shop)).page
    sign_in_to_the_admin(again, email)
    expect(page.get_by_role("heading", name="Second factor")).to_be_visible()
    again.check_page()
    page.fill("[name=code]", code)
    again.tap_twice("Confirm")
    expect(page).to_have_url(re.compile("/admin/$"))


@pytest.mark.long
def test_an_owner_moves_a_customer_to_a_new_address_and_then_erases_them(shop, browser):
    customer, old, new = Shopper(browser, shop), an_address(), an_address()
    sign_up(customer, old)
    page = (owner := Shopper(browser, shop)).page
    sign_in_to_the_admin(owner, make_owner(shop))
    page.goto(f"/admin/accounts/user/?q={old}")
    page.get_by_role("link", name=old).click()
    page.get_by_role("link", name="Change address").click()
    give_password(owner)
    page.get_by_label("New address").fill(new)
    owner.tap_twice("Change the address")

    customer.page.goto(re.search(r"http\S+/confirm-email/\S+", customer.mail(new, "Confirm your email"))[0])
    customer.check_page()
    customer.tap_twice("Confirm")
    page.reload()
    expect(page.get_by_text(f"{new} (confirmed)")).to_be_visible()

    page.get_by_role("link", name="Erase").click()
    owner.tap_twice("Erase the account")
    expect(page.get_by_text("Erased the account.")).to_be_visible()
    assert new not in page.content()
