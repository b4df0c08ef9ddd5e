"""Rate limits, and whose word is taken for a client's address. See docs/rate-limits.md."""

from functools import partial
from ipaddress import IPv4Network, IPv6Network, ip_network

from config import env
from shop.infra.ratelimits.rules import Limit, parse_rules


def _networks(text: str) -> list[IPv4Network | IPv6Network]:
    return [] if text.lower() == "none" else [ip_network(each) for each in text.replace(",", " ").split()]


def rate_limit(name: str, default: str, views: dict[str, str | None], *, failures: bool = False) -> Limit:
    scopes = ("address", "email", "email+address") if views and all(views.values()) else ("address", "account")
    allowed = f"off, or rules like {default!r}, with a time in s, m, h or d and per one of: {', '.join(scopes)}"
    return Limit(env.parsed(name, default, partial(parse_rules, scopes=scopes, failures=failures), allowed), views)


TRUSTED_PROXIES = env.parsed(
    "TRUSTED_PROXIES",
    "127.0.0.0/8, 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 100.64.0.0/10, ::1, fc00::/7",
    _networks,
    "none, or addresses and networks such as 10.0.0.0/8, 192.0.2.7",
)

RATE_LIMITS = env.flag("RATE_LIMITS", True)

# In a sale these are most requests, so each is counted in the round trip in which it reads the sale's snapshot.
VIEWS_THAT_SPEND_THEIR_OWN: set[str] = set()
VIEWS_THAT_SPEND_THEIR_OWN |= {"buy", "ticket", "api:place_order", "api:queue"}  # shop-only

_API, _FACTOR_API = "headless:app:account", "headless:app:mfa"

# A rule per email+address is tighter than its rule per email, so a stranger at one address shuts out only that address.
RATE_LIMIT_RULES = {
    # shop-only: begin
    "order": rate_limit("RATE_LIMIT_ORDER", "100/m per account", dict.fromkeys(["buy", "api:place_order"])),
    "join": rate_limit(
        "RATE_LIMIT_JOIN",
        "60/m per account",
        dict.fromkeys(["waiting_room", "ticket", "own_place", "api:queue", "entry", "api:entries"]),
    ),
    "access": rate_limit(
        "RATE_LIMIT_ACCESS", "10 failures/10m per account, 300 failures/10m per address", {}, failures=True
    ),
    "discount": rate_limit(
        "RATE_LIMIT_DISCOUNT", "10 failures/10m per account, 300 failures/10m per address", {}, failures=True
    ),
    # shop-only: end
    "sign_in": rate_limit(
        "RATE_LIMIT_SIGN_IN",
        "10 failures/5m per email+address, 30 failures/10m per email, "
        "300 failures/10m per address, 1500/10m per address",
        {"account_login": "login", "admin:login": "username", f"{_API}:login": "json:email"},
        failures=True,
    ),
    "sign_up": rate_limit(
        "RATE_LIMIT_SIGN_UP",
        "10/h per email+address, 30/h per email, 100/10m per address",
        {"account_signup": "email", "api_signup": "json:email"},
    ),
    "code": rate_limit(
        "RATE_LIMIT_CODE",
        "10/h per email+address, 30/h per email, 1000/10m per address",
        {"account_request_login_code": "email", "api_request_login_code": "json:email"},
    ),
    # A code ends after three wrong tries, and is sent again twice at most.
    "code_entry": rate_limit(
        "RATE_LIMIT_CODE_ENTRY",
        "1500/10m per address",
        dict.fromkeys(
            [
                "account_confirm_login_code",
                "account_email_verification_sent",
                "api_verify_email",
                f"{_API}:confirm_login_code",
                f"{_API}:resend_login_code",
                f"{_API}:resend_email_verification_code",
            ]
        ),
    ),
    "second_factor": rate_limit(
        "RATE_LIMIT_SECOND_FACTOR",
        "10 failures/h per account",
        dict.fromkeys(
            ["mfa_authenticate", "mfa_reauthenticate", f"{_FACTOR_API}:authenticate", f"{_FACTOR_API}:reauthenticate"]
        ),
        failures=True,
    ),
    "reset": rate_limit(
        "RATE_LIMIT_RESET",
        "5/h per email+address, 15/h per email, 100/10m per address",
        {"account_reset_password": "email", f"{_API}:request_password_reset": "json:email"},
    ),
    "mailed_link": rate_limit(
        "RATE_LIMIT_MAILED_LINK",
        "200/10m per address",
        dict.fromkeys(["account_reset_password_from_key", "account_confirm_email", f"{_API}:reset_password"]),
    ),
    # Each of these checks the account's password, can send mail, or reads all that the shop holds on it.
    "account": rate_limit(
        "RATE_LIMIT_ACCOUNT",
        "20/h per account",
        dict.fromkeys(
            [
                "account_change_password",
                "account_set_password",
                "account_reauthenticate",
                "account_request_reauthentication_code",
                "account_confirm_reauthentication_code",
                "account_email",
                "account_data",
                "account_erase",
                "mfa_activate_totp",
                "mfa_deactivate_totp",
                "mfa_generate_recovery_codes",
                "admin:password_change",
                "admin:user_email",
                "admin:user_erase",
                "admin:user_second_factor",
                f"{_FACTOR_API}:manage_totp",
                f"{_FACTOR_API}:manage_recovery_codes",
                f"{_API}:change_password",
                f"{_API}:reauthenticate",
                f"{_API}:request_reauthentication_code",
                f"{_API}:confirm_reauthentication_code",
                f"{_API}:resend_reauthentication_code",
                f"{_API}:manage_email",
            ]
        ),
    ),
}
