"""Who gets what at every address. A new route needs a row here.

An answer is a status, or SIGN_IN for a redirect to a sign-in page. Only one in `writes(…)` may change the database,
and it must. A POST sends a form that would work, so a refusal is for who sent it. `{names}` are in `scene.py`.
"""

from typing import NamedTuple

from shop.dashboard.roles import ROLES
from tests.support.paying import ADDRESS

SIGN_IN = "sign in"
PASSWORD, NEW_PASSWORD = "the old long phrase", "a new long phrase"

OWNER = {"owner"}
MANAGERS = {"Sale manager", *OWNER}
PACKERS, REFUNDERS = {"Fulfilment", *OWNER}, {"Refunds", *OWNER}
LOOKERS = {*ROLES, *OWNER}
STAFF = {"staff with no role", *LOOKERS}
VISITORS = ["stranger", "buyer", "another customer", *sorted(STAFF)]


class Row(NamedTuple):
    address: str
    get: dict
    post: dict
    form: dict | None = None
    edits: bool = False  # Whether the form is the page's own, as the owner sees it, with these fields changed.


def writes(answer):
    return f"{answer}, and writes"


def anyone(answer):
    return dict.fromkeys(VISITORS, answer)


def signed_in(answer, *, stranger=SIGN_IN):
    return anyone(answer) | {"stranger": stranger}


def buyer(answer, *, stranger=SIGN_IN):
    """To everyone else, the owner included, the order does not exist."""
    return signed_in(404, stranger=stranger) | {"buyer": answer}


def staff(allowed, answer, *, other_staff=403):
    return anyone(SIGN_IN) | dict.fromkeys(STAFF, other_staff) | dict.fromkeys(allowed, answer)


def page(address, answers):
    """It answers a POST as it does a GET."""
    return Row(address, answers, answers)


NOT_ALLOWED, NOBODY = anyone(405), set()

STOREFRONT = [
    Row("/", anyone(200), NOT_ALLOWED),
    Row("/sales/{slug}/", anyone(200), NOT_ALLOWED),
    Row("/sales/{slug}/buy/?sku=A&key=k", signed_in(200), signed_in(writes(302)), {"key": "k", "quantity": 1}),
    Row("/sales/{queued}/queue/", anyone(200), signed_in(302)),
    Row("/sales/{queued}/queue/place/", signed_in(200), signed_in(302)),
    Row("/sales/{queued}/queue/ticket/", signed_in(200, stranger=401), signed_in(200, stranger=401)),
    Row("/sales/{queued}/queue/draw/0/", anyone(200), NOT_ALLOWED),
    Row("/sales/{slug}/preview/", anyone(404) | dict.fromkeys(LOOKERS, 302), NOT_ALLOWED),
    Row("/sales/{slug}/access/", signed_in(200), signed_in(302), {"code": "A"}),
    Row("/sales/{slug}/basket/", NOT_ALLOWED, anyone(302), {"sku": "A"}),
    Row("/sales/{raffle}/entry/", signed_in(200), signed_in(writes(302)), {"sku": "R"}),
    Row("/sales/{drawn}/raffle/", anyone(200), NOT_ALLOWED),
    Row("/sales/{drawn}/raffle/entries.csv", anyone(200), NOT_ALLOWED),
    Row("/entries/", signed_in(200), NOT_ALLOWED),
    Row("/unsubscribe/{token}/", anyone(200), anyone(writes(200))),
    Row("/basket/", anyone(200), anyone(302)),
    page("/orders/", signed_in(200)),
    Row("/orders/{held}/", buyer(200), buyer(writes(302)), ADDRESS),
    page("/orders/{paid}/", buyer(200)),
    page("/orders/{charged}/back/", buyer(writes(302))),
    Row("/orders/{paid}/address/", buyer(200), buyer(writes(302)), ADDRESS),
    Row("/orders/{held}/cancel/", signed_in(302), buyer(writes(302))),
    Row("/pages/{kind}/", anyone(200), NOT_ALLOWED),
    Row("/pages/{kind}/{version}/", anyone(200), NOT_ALLOWED),
    Row("/language/{language}/", anyone(302), NOT_ALLOWED),
    Row("/favicon.ico", anyone(302), NOT_ALLOWED),
    Row("/brand/colours.css", anyone(200), NOT_ALLOWED),
    Row("/brand/logo.svg", anyone(200), NOT_ALLOWED),
]

ONE_UNIT = {"lines": [{"sku": "A", "quantity": 1}]}
API = [
    page("/api/v1/", anyone(404)),
    page("/api/v1/docs", anyone(200)),
    page("/api/v1/openapi.json", anyone(200)),
    Row("/api/v1/sales/{slug}", anyone(200), NOT_ALLOWED),
    Row("/api/v1/sales/{slug}/access", NOT_ALLOWED, signed_in(200, stranger=401), {"code": "A"}),
    Row("/api/v1/sales/{slug}/orders", NOT_ALLOWED, signed_in(writes(201), stranger=401), ONE_UNIT),
    Row("/api/v1/sales/{queued}/queue", signed_in(403, stranger=401), signed_in(200, stranger=401)),
    Row("/api/v1/sales/{queued}/queue/challenge", signed_in(200, stranger=401), NOT_ALLOWED),
    Row(
        "/api/v1/sales/{raffle}/entries",
        signed_in(404, stranger=401),
        signed_in(writes(200), stranger=401),
        {"sku": "R"},
    ),
    Row("/api/v1/sales/{drawn}/draw", anyone(200), NOT_ALLOWED),
    Row("/api/v1/orders", signed_in(200, stranger=401), NOT_ALLOWED),
    Row("/api/v1/orders/{paid}", buyer(200, stranger=401), NOT_ALLOWED),
    Row("/api/v1/orders/{held}/cancel", NOT_ALLOWED, buyer(writes(200), stranger=401)),
    Row("/api/v1/orders/{paid}/address", NOT_ALLOWED, buyer(writes(200), stranger=401), {"address": ADDRESS}),
    Row("/api/v1/orders/{held}/payments", NOT_ALLOWED, buyer(writes(200), stranger=401), {"address": ADDRESS}),
    # These need a key, and no session will do. tests/warehouse has each role's.
    *(Row(f"/api/v1/staff/orders{rest}", anyone(401), NOT_ALLOWED) for rest in ("", "/{paid}")),
    *(Row(f"/api/v1/staff/orders/{{paid}}/{do}", NOT_ALLOWED, anyone(401)) for do in ("accept", "fulfil", "refunds")),
]

MACHINES = [
    Row("/webhooks/{gateway}", NOT_ALLOWED, anyone(400), {"signed": "no"}),
    Row("/files/?name=a.txt", anyone(404), NOT_ALLOWED),  # It needs a signed link. tests/infra/test_private_files.py
    Row("/unavailable/not-done/", anyone(200), NOT_ALLOWED),
    page("/health/", anyone(401) | dict.fromkeys(STAFF, 200)),
]

SOMEONE, NEWCOMER = "someone@example.com", "new@example.com"
TWICE = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
ACCOUNT_PAGES = [
    Row(
        "/accounts/login/",
        signed_in(302, stranger=200),
        signed_in(302, stranger=writes(302)),
        {"login": SOMEONE, "password": PASSWORD},
    ),
    Row(
        "/accounts/signup/",
        signed_in(302, stranger=200),
        signed_in(302, stranger=writes(302)),
        {"email": NEWCOMER, **TWICE},
    ),
    Row(
        "/accounts/login/code/",
        signed_in(302, stranger=200),
        signed_in(302, stranger=writes(SIGN_IN)),
        {"email": NEWCOMER},
    ),
    Row("/accounts/data/", signed_in(200), signed_in(200)),
    Row("/accounts/erase/", signed_in(200), signed_in(409) | {"another customer": writes(SIGN_IN)}),
    Row("/accounts/logout/", signed_in(200), anyone(SIGN_IN)),
    Row("/accounts/inactive/", anyone(200), NOT_ALLOWED),
    Row("/accounts/reauthenticate/", signed_in(200), signed_in(302), {"password": PASSWORD}),
    Row("/accounts/reauthenticate/code/", signed_in(200), signed_in(writes(302)), {"recipient": "{own_email}"}),
    page("/accounts/reauthenticate/code/confirm/", signed_in(302)),
    page("/accounts/login/code/confirm/", signed_in(302)),
    Row("/accounts/email/", signed_in(200), signed_in(writes(302)), {"email": NEWCOMER, "action_add": ""}),
    page("/accounts/confirm-email/", signed_in(302)),
    Row("/accounts/confirm-email/{email_key}/", anyone(200), signed_in(writes(302), stranger=writes(SIGN_IN))),
    Row("/accounts/password/change/", signed_in(200), signed_in(writes(302)), {"oldpassword": PASSWORD, **TWICE}),
    Row("/accounts/password/set/", signed_in(302), signed_in(302), TWICE),
    Row("/accounts/password/reset/", anyone(200), anyone(writes(302)), {"email": SOMEONE}),
    Row("/accounts/password/reset/done/", anyone(200), NOT_ALLOWED),
    Row("/accounts/password/reset/key/{reset_key}/", anyone(302), anyone(302), TWICE),
    Row("/accounts/password/reset/key/done/", anyone(200), NOT_ALLOWED),
    # None of the visitors has a second factor.
    Row("/accounts/2fa/", signed_in(200), signed_in(405)),
    page("/accounts/2fa/authenticate/", signed_in(302)),
    page("/accounts/2fa/reauthenticate/", signed_in(302)),
    Row("/accounts/2fa/totp/activate/", signed_in(200), signed_in(200), {"code": "wrong"}),
    page("/accounts/2fa/totp/deactivate/", signed_in(404)),
    Row("/accounts/2fa/recovery-codes/", signed_in(404), signed_in(405)),
    Row("/accounts/2fa/recovery-codes/generate/", signed_in(200), signed_in(200)),
    page("/accounts/2fa/recovery-codes/download/", signed_in(404)),
]

AUTH = "/api/auth/app/v1"
ACCOUNT_API = [
    Row(f"{AUTH}/config", anyone(200), NOT_ALLOWED),
    Row(f"{AUTH}/auth/session", signed_in(200, stranger=401), NOT_ALLOWED),
    Row(
        f"{AUTH}/auth/login",
        NOT_ALLOWED,
        signed_in(409, stranger=writes(200)),
        {"email": SOMEONE, "password": PASSWORD},
    ),
    Row(
        f"{AUTH}/auth/signup",
        NOT_ALLOWED,
        signed_in(409, stranger=writes(401)),
        {"email": NEWCOMER, "password": PASSWORD},
    ),
    Row(f"{AUTH}/auth/code/request", NOT_ALLOWED, signed_in(writes(200), stranger=writes(401)), {"email": NEWCOMER}),
    Row(
        f"{AUTH}/auth/reauthenticate",
        signed_in(405, stranger=401),
        signed_in(200, stranger=401),
        {"password": PASSWORD},
    ),
    Row(f"{AUTH}/auth/password/request", NOT_ALLOWED, anyone(writes(200)), {"email": SOMEONE}),
    Row(
        f"{AUTH}/auth/password/reset",
        anyone(400),
        anyone(writes(200)),
        {"key": "{reset_key}", "password": NEW_PASSWORD},
    ),
    Row(
        f"{AUTH}/account/password/change",
        signed_in(405, stranger=401),
        signed_in(writes(200), stranger=401),
        {"current_password": PASSWORD, "new_password": NEW_PASSWORD},
    ),
    Row(
        f"{AUTH}/account/email", signed_in(200, stranger=401), signed_in(writes(200), stranger=409), {"email": NEWCOMER}
    ),
    Row(
        f"{AUTH}/auth/reauthenticate/code/request",
        signed_in(405, stranger=401),
        signed_in(writes(200), stranger=401),
        {"email": "{own_email}"},
    ),
    # Steps of flows that nobody has begun, or that the shop does not use.
    page(f"{AUTH}/auth/code/confirm", anyone(409)),
    Row(f"{AUTH}/auth/code/resend", NOT_ALLOWED, anyone(409)),
    Row(f"{AUTH}/auth/email/verify", anyone(409), anyone(409), {"key": "{email_key}"}),
    page(f"{AUTH}/auth/2fa/authenticate", anyone(401)),
    Row(f"{AUTH}/auth/2fa/reauthenticate", signed_in(405, stranger=401), signed_in(400, stranger=401), {"code": "1"}),
    Row(f"{AUTH}/account/authenticators", signed_in(200, stranger=401), signed_in(405, stranger=401)),
    Row(
        f"{AUTH}/account/authenticators/totp", signed_in(404, stranger=401), signed_in(400, stranger=401), {"code": "1"}
    ),
    Row(f"{AUTH}/account/authenticators/recovery-codes", signed_in(404, stranger=401), signed_in(400, stranger=401)),
    page(f"{AUTH}/auth/reauthenticate/code/confirm", signed_in(409, stranger=401)),
    Row(f"{AUTH}/auth/reauthenticate/code/resend", signed_in(405, stranger=401), signed_in(409, stranger=401)),
    Row(f"{AUTH}/auth/email/verify/resend", NOT_ALLOWED, anyone(409)),
    page(f"{AUTH}/auth/phone/verify", anyone(409)),
    Row(f"{AUTH}/auth/phone/verify/resend", NOT_ALLOWED, anyone(409)),
    page(f"{AUTH}/account/phone", anyone(404)),
    Row(f"{AUTH}/tokens/refresh", NOT_ALLOWED, anyone(400), {"refresh_token": "none"}),
]


def model_pages(model, thing, *, look, add=NOBODY, change=NOBODY, delete=NOBODY, edit=None, **unusual):
    """The six pages that Django gives a model. `edit` is a change to make on the form."""
    base, saved = f"/admin/{model}/", writes(302)
    rows = {
        "list": page(base, staff(look, 200)),
        "new": page(f"{base}add/", staff(add, 200)),
        "short": page(f"{base}{thing}/", staff(STAFF, 302)),
        "form": Row(f"{base}{thing}/change/", staff(look, 200), staff(change, saved), edit, edits=bool(edit)),
        "history": page(f"{base}{thing}/history/", staff(look, 200)),
        "removal": Row(f"{base}{thing}/delete/", staff(delete, 200), staff(delete, saved), {"post": "yes"}),
    }
    return [
        row._replace(get=unusual[name], post=unusual[name]) if name in unusual else row for name, row in rows.items()
    ]


def everything(who):
    return {"add": who, "change": who, "delete": who}


def action(address, name, thing, allowed, *, look):
    """Django ignores an action that is not the sender's to take, and sends them back to the list."""
    form = {"action": name, "_selected_action": thing, "confirmed": "yes", "post": "yes"}
    return Row(address, staff(look, 200), staff(look, 302) | dict.fromkeys(allowed, writes(302)), form)


ROOM = "/admin/sales/sale/{sale}/control/"
ADMIN = [
    page("/admin/", staff(STAFF, 200)),
    Row(
        "/admin/login/",
        anyone(200) | dict.fromkeys(STAFF, 302),
        anyone(200),
        {"username": SOMEONE, "password": PASSWORD},  # A customer's.
    ),
    Row("/admin/logout/", anyone(302) | dict.fromkeys(STAFF, 405), anyone(302) | dict.fromkeys(STAFF, 200)),
    Row(
        "/admin/password_change/",
        staff(STAFF, 200),
        staff(STAFF, writes(302)),
        {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD},
    ),
    Row("/admin/password_change/done/", staff(STAFF, 200), staff(STAFF, 405)),
    Row("/admin/jsi18n/", staff(STAFF, 200), staff(STAFF, 405)),
    Row(
        "/admin/autocomplete/?app_label=sales&model_name=offer&field_name=variant",
        staff(LOOKERS, 200),
        staff(STAFF, 405),
    ),
    page("/admin/r/{sale_type}/{sale}/", staff(STAFF, 302)),
    page("/admin/orders/", staff(LOOKERS, 200, other_staff=404)),
    page("/admin/no-such-page/", staff(STAFF, 404)),
    page("/admin/capacity/", staff(STAFF, 200)),
    # The catalogue
    *model_pages("catalog/product", "{product}", look=LOOKERS, **everything(MANAGERS), edit={"name": "Cup"}),
    action("/admin/catalog/product/", "delete_selected", "{product}", MANAGERS, look=LOOKERS),
    *model_pages("catalog/variant", "{variant}", look=LOOKERS, form=staff(LOOKERS, 302, other_staff=404)),
    page("/admin/catalog/product/import/", staff(MANAGERS, 200)),
    Row(
        "/admin/catalog/product/import/{upload}/",
        staff(MANAGERS, 200),
        staff(MANAGERS, writes(302)),
        {"fingerprint": "{fingerprint}"},
    ),
    page("/admin/catalog/product/export/", staff(LOOKERS, 200)),
    page("/admin/catalog/product/too-large/", staff(STAFF, 200)),
    # Sales
    *model_pages(
        "sales/sale", "{unsold}", look=LOOKERS, **everything(MANAGERS), edit={"name": "New"}, history=staff(STAFF, 302)
    ),
    Row(ROOM, staff(LOOKERS, 200), staff(MANAGERS, writes(302)), {"step": "pause"}),
    Row(
        "/admin/sales/sale/{unsold}/publishing/", staff(MANAGERS, 200), staff(MANAGERS, writes(302)), {"step": "draft"}
    ),
    Row(
        "/admin/sales/sale/{sale}/access/",
        staff(MANAGERS, 200),
        staff(MANAGERS, writes(302)),
        {"step": "invite", "emails": "a@example.com"},
    ),
    page(f"{ROOM}live/", staff(LOOKERS, 200)),
    page(f"{ROOM}entrants/", staff(LOOKERS, 200)),
    page(f"{ROOM}journal/", staff(LOOKERS, 200)),
    *model_pages("inventory/stockadjustment", "{adjustment}", look=LOOKERS),
    # Pricing
    *model_pages("pricing/shippingrate", "{shipping_rate}", look=LOOKERS, **everything(MANAGERS), edit={"fee": "1"}),
    *model_pages("pricing/taxrate", "{tax_rate}", look=LOOKERS, **everything(MANAGERS), edit={"percent": "1"}),
    *model_pages("pricing/discountcode", "{discount_code}", look=MANAGERS, **everything(MANAGERS), edit={"code": "B"}),
    # Orders
    *model_pages("orders/order", "{paid}", look=LOOKERS),
    action("/admin/orders/order/", "fulfil", "{paid}", {"Fulfilment", *OWNER}, look=LOOKERS),
    action("/admin/orders/order/", "refund", "{paid}", {"Refunds", *OWNER}, look=LOOKERS),
    page("/admin/orders/order/export/", staff(LOOKERS, 200)),
    action("/admin/orders/order/", "send", "{paid}", PACKERS, look=LOOKERS),
    Row("/admin/orders/order/{paid}/address/", staff(PACKERS, 200), staff(PACKERS, writes(302)), ADDRESS),
    Row(
        "/admin/orders/order/{paid}/refund/",
        staff(REFUNDERS, 200),
        staff(REFUNDERS, writes(302)),
        {"amount": "1", "confirmed": "yes"},
        edits=True,
    ),
    action("/admin/orders/order/", "cancel", "{held}", MANAGERS | REFUNDERS, look=LOOKERS),
    Row(
        "/admin/orders/order/shared-addresses/{sale}/",
        staff(LOOKERS, 200),
        staff(MANAGERS | REFUNDERS, writes(302)),
        {"hold": "{held}", "confirmed": "yes"},
    ),
    Row("/admin/orders/order/warehouse/", staff(PACKERS, 200), staff(PACKERS, writes(302)), {"send": "1"}),
    page("/admin/orders/order/warehouse/batches/{batch}/?as=orders.csv", staff(PACKERS, 200)),
    Row("/admin/orders/order/warehouse/files/{tracking_file}/", staff(PACKERS, 200), staff(PACKERS, writes(302))),
    *model_pages(
        "warehouse/webhook", "{webhook}", look=MANAGERS, **everything(MANAGERS), edit={"url": "https://b.example/"}
    ),
    *model_pages("warehouse/delivery", "{delivery}", look=MANAGERS),
    action("/admin/warehouse/delivery/", "send_again", "{delivery}", MANAGERS, look=MANAGERS),
    *model_pages("warehouse/apikey", "{api_key}", look=OWNER, add=OWNER),
    action("/admin/warehouse/apikey/", "revoke", "{api_key}", OWNER, look=OWNER),
    *model_pages("pages/page", "{page}", look=MANAGERS, add=MANAGERS, change=MANAGERS, edit={"text": "New"}),
    # People
    *model_pages("accounts/user", "{user}", look=OWNER, add=OWNER, change=OWNER, edit={"is_staff": "on"}),
    Row("/admin/accounts/user/{user}/email/", staff(OWNER, 200), staff(OWNER, writes(302)), {"email": NEWCOMER}),
    Row("/admin/accounts/user/{user}/second_factor/", staff(OWNER, 200), staff(OWNER, writes(302))),
    Row("/admin/accounts/user/{user}/erase/", staff(OWNER, 200), staff(OWNER, writes(302))),
    Row("/admin/accounts/user/{user}/password/", staff(OWNER, 200), staff(OWNER, writes(302)), TWICE),
    *model_pages("auth/group", "{group}", look=OWNER, **everything(OWNER), edit={"name": "Theirs"}),
    # Operations
    *model_pages("jobs/jobrun", "{run}", look=MANAGERS),
    *model_pages("outbox/outboxmessage", "{message}", look=MANAGERS),
    Row(
        "/admin/outbox/outboxmessage/",
        staff(MANAGERS, 200),
        staff(MANAGERS, 200) | {"owner": writes(302)},
        {"action": "retry_now", "_selected_action": "{message}"},
    ),
]

TABLE = {
    "storefront": STOREFRONT,
    "api": API,
    "machines": MACHINES,
    "account pages": ACCOUNT_PAGES,
    "account api": ACCOUNT_API,
    "admin": ADMIN,
}
