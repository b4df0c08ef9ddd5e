import runpy

import pytest
from django.urls import get_resolver

from config.env import ROOT
from shop.infra.ratelimits.rules import Rule, parse_rules
from tests.support.routes import routes_in

# They take no password and send no mail, or belong to features of django-allauth that are off.
NEED_NO_LIMIT = {
    *("account_logout", "account_inactive"),
    *("account_reset_password_done", "account_reset_password_from_key_done"),
    *("config", "current_session", "refresh"),
    *("mfa_index", "mfa_view_recovery_codes", "mfa_download_recovery_codes", "authenticators"),  # They only show.
    *("signup", "request_login_code", "verify_email"),  # Ours stand in for these, as api_signup and so on.
    *("manage_phone", "verify_phone", "resend_phone_verification_code"),
}


def test_every_limit_hangs_on_real_views_and_no_account_view_is_forgotten(settings):
    limited = {view for limit in settings.RATE_LIMIT_RULES.values() for view in limit.views}
    views = {route.name for route in routes_in(get_resolver().url_patterns)}
    assert limited - views == set()
    of_accounts = ("account_", "headless:", "mfa_", "api_", "admin:user_")
    unlimited = {view.split(":")[-1] for view in views - limited if view.startswith(of_accounts)}
    assert unlimited - NEED_NO_LIMIT == set()


def test_rules_read_as_written():
    rules = parse_rules("5/S per address,  10 failures/15m per email", ("address", "email"), failures=True)
    assert rules == (Rule(5, 1, "address"), Rule(10, 900, "email", failures_only=True))
    assert parse_rules("off", ()) == ()


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("RATE_LIMITS", "some", "off"),
        # shop-only: begin
        ("RATE_LIMIT_ORDER", "100", "100/m per account"),
        ("RATE_LIMIT_ORDER", "0/m per account", "100/m per account"),
        ("RATE_LIMIT_ORDER", "5/0m per account", "100/m per account"),
        ("RATE_LIMIT_ORDER", "5/m per email", "one of: address, account"),
        ("RATE_LIMIT_JOIN", "5 failures/m per account", "60/m per account"),
        # shop-only: end
        ("RATE_LIMIT_SIGN_IN", "5/week per email", "s, m, h or d"),
        ("TRUSTED_PROXIES", "nginx", "10.0.0.0/8"),
    ],
)
def test_a_bad_value_stops_the_start(name, value, allowed, monkeypatch):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit, match=f"{name} is {value!r}.*{allowed}"):
        runpy.run_path(ROOT / "config/settings/limits.py")


@pytest.mark.parametrize(("value", "on"), [("", True), ("off", False)])
def test_limits_are_on_unless_the_environment_says_off(value, on, monkeypatch):
    monkeypatch.setenv("RATE_LIMITS", value)
    assert runpy.run_path(ROOT / "config/settings/limits.py")["RATE_LIMITS"] is on
