import pytest
from allauth.mfa.models import Authenticator
from django.core.management import call_command

from shop.accounts.models import User
from shop.infra.outbox.delivery import deliver_due
from tests.support.people import OTHER_PASSWORD, PASSWORD, OnApi, OnPages, confirmed_user, link_for, totp

pytestmark = pytest.mark.django_db(transaction=True)

OWNER, SET_UP, ASK = "owner@example.com", "/accounts/2fa/totp/activate/", "/accounts/2fa/reauthenticate/"


@pytest.fixture(autouse=True)
def owner(settings):
    settings.DEMO_MODE = False
    return User.objects.create_superuser(OWNER, PASSWORD)


def set_up():
    (browser := OnPages()).sign_in(OWNER)
    browser.give_password_again()
    browser.secret = browser.get(SET_UP).context["form"].secret
    browser.codes = browser.post(SET_UP, {"code": totp(browser.secret)}, follow=True).context["unused_codes"]
    return browser


def come_in(way):
    """With all but a second factor. A token can be used as a cookie."""
    browser = OnApi() if way.startswith("api") else OnPages()
    if way == "admin":
        browser.post("/admin/login/", {"username": OWNER, "password": PASSWORD})
    elif way.endswith("password"):
        browser.sign_in(OWNER)
    elif way.endswith("code"):
        browser.sign_in_by_code(OWNER)
    elif way.endswith("reset"):
        browser.ask_for_reset(OWNER)
        browser.reset(link_for(OWNER, "reset/key"))
    else:
        browser.force_login(User.objects.get())
    if token := browser.defaults.get("HTTP_X_SESSION_TOKEN"):
        browser.cookies["sessionid"] = token
    return browser


def is_let_in(browser):
    answers = {browser.get(path).status_code for path in ("/admin/", "/admin/accounts/user/")}
    assert answers in ({200}, {302})
    assert (browser.get("/health/").status_code in {200, 503}) == (answers == {200})
    return answers == {200}


WAYS = ["admin", "password", "code", "reset", "api password", "api code", "api reset", "a session from before"]


@pytest.mark.parametrize("way", WAYS)
def test_staff_with_no_factor_are_sent_to_set_one_up_except_in_a_demo(way, settings):
    browser = come_in(way)
    assert not is_let_in(browser)
    assert browser.get("/admin/").url.startswith(SET_UP)
    assert browser.get("/api/v1/openapi.json").json()["code"] == "second_factor_needed"

    settings.DEMO_MODE = True
    assert is_let_in(browser)


@pytest.mark.parametrize("is_demo", [False, True])
@pytest.mark.parametrize("way", WAYS)
def test_no_way_in_goes_round_a_factor(way, is_demo, settings):
    settings.DEMO_MODE = is_demo
    first = set_up()
    assert is_let_in(first)
    browser = come_in(way)
    assert not is_let_in(browser)

    if browser.get("/admin/").url.startswith(ASK):
        browser.post(ASK, {"code": totp(first.secret)})
    else:
        browser.give_second_factor(totp(first.secret))
        browser.cookies["sessionid"] = browser.defaults.get("HTTP_X_SESSION_TOKEN") or browser.session.session_key
    assert is_let_in(browser)


def test_a_password_alone_can_neither_see_the_recovery_codes_nor_remove_the_factor_nor_move_the_account():
    page, api = come_in("password"), come_in("api password")
    page.give_password_again(), api.give_password_again()
    set_up()
    for path in ("2fa/recovery-codes/", "2fa/recovery-codes/download/", "2fa/totp/deactivate/", "email/"):
        assert {page.get(f"/accounts/{path}").url[: len(ASK)], page.post(f"/accounts/{path}").url[: len(ASK)]} == {ASK}
    calls = [("get", "authenticators/recovery-codes"), ("delete", "authenticators/totp"), ("post", "email")]
    assert {api.call(method, f"account/{path}").status_code for method, path in calls} == {403}
    assert Authenticator.objects.count() == 2


def test_a_code_and_a_recovery_code_each_work_once(person):
    first = set_up()
    for code in (totp(first.secret), first.codes[0]):
        for expected in (OWNER, None):
            (browser := person()).sign_in(OWNER)
            browser.give_second_factor(code)
            assert browser.account == expected


def test_guesses_are_counted_for_the_account_over_all_addresses_sessions_and_ways():
    first, answers = set_up(), []
    for number in range(12):
        browser = (OnPages, OnApi)[number % 2](REMOTE_ADDR=f"203.0.113.{number}")
        browser.sign_in(OWNER)
        answers.append(browser.give_second_factor("wrong").status_code)
    assert answers == [200, 400] * 5 + [429] * 2
    assert come_in("admin").post(ASK, {"code": totp(first.secret)}).status_code == 429


def test_a_customer_needs_none_until_they_are_given_a_role():
    confirmed_user("kim@example.com")
    (browser := OnPages()).sign_in("kim@example.com")
    assert browser.get("/accounts/email/").status_code == 200
    User.objects.update(is_staff=True)
    assert browser.get("/admin/").url.startswith(SET_UP)


@pytest.mark.parametrize("by", ["command", "owner", "themselves"])
def test_a_removed_factor_shuts_its_sessions_out_of_the_admin(owner, by, settings):
    browser = set_up()
    if by == "command":
        call_command("remove_second_factor", OWNER.upper())
    elif by == "owner":
        settings.DEMO_MODE = True
        User.objects.create_superuser("other@example.com", OTHER_PASSWORD)
        (other := OnPages()).sign_in("other@example.com", OTHER_PASSWORD)
        other.give_password_again(OTHER_PASSWORD)
        other.post(f"/admin/accounts/user/{owner.pk}/second_factor/")
        settings.DEMO_MODE = False
    else:
        browser.post("/accounts/2fa/totp/deactivate/")
    assert not is_let_in(browser)
    deliver_due()
    assert (browser.account, Authenticator.objects.count()) == (OWNER if by == "themselves" else None, 0)
