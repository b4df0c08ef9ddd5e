"""Sign-in by mailed code or password, with django-allauth. See docs/accounts.md."""

from .site import SHOP_NAME

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    *(
        {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
        for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
    ),
    {"NAME": "shop.accounts.passwords.TellOwner"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "account_email"
# shop-only: begin
LOGIN_REDIRECT_URL = "orders"  # Not the home page: it is cached, and cannot say that anything has happened.
# shop-only: end
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"

ACCOUNT_ADAPTER = "shop.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "shop.accounts.forms.SignupForm",
    "request_login_code": "shop.accounts.forms.RequestLoginCodeForm",
    "confirm_email_verification_code": "shop.accounts.forms.ConfirmEmailCodeForm",
}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SHOP_NAME}] "
ACCOUNT_SESSION_REMEMBER = True
# limits.py takes their place. allauth's own live in the cache, refuse every sign-in while that is down, and send no
# Retry-After.
ACCOUNT_RATE_LIMITS = False

ACCOUNT_LOGIN_BY_CODE_ENABLED = ACCOUNT_LOGIN_BY_CODE_SUPPORTS_RESEND = True
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = 15 * 60
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "shop.accounts.reset_tokens.ResetTokens"

# One address. A new one waits in the session, and not in the database, until its code is typed.
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = ACCOUNT_EMAIL_VERIFICATION_SUPPORTS_RESEND = True
ACCOUNT_CHANGE_EMAIL = ACCOUNT_REAUTHENTICATION_REQUIRED = ACCOUNT_EMAIL_NOTIFICATIONS = True
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "/accounts/email/"

MFA_TOTP_ISSUER = SHOP_NAME
MFA_TOTP_TOLERANCE = 1  # For a phone's clock, and a code that changes as it is typed.

# Lets an API client trade a code or a password for an X-Session-Token.
HEADLESS_CLIENTS = ("app",)

# Every other view loads `request.user` first, and sends staff to their second factor. These must show nothing
# that is for staff, and call `Identity.confirm()` before they write or show anything personal.
VIEWS_WITHOUT_USER_QUERY: set[str] = {
    "unavailable",
    # shop-only: begin
    # Most who call these are refused, and a refusal should cost no SQL.
    *("buy", "waiting_room", "ticket", "own_place", "api:place_order", "api:queue", "api:get_challenge"),
    # These need no account, but to check out.
    *("home", "sale", "page", "page_version", "api:get_sale", "brand_colours", "brand_logo", "favicon"),
    *("basket", "add_to_basket", "switch_language", "draw"),
    *("raffle", "raffle_entries", "unsubscribe", "api:get_draw"),
    # shop-only: end
}

# What each app holds on a person, to download and to erase.
PERSONAL_DATA = [
    "shop.accounts.personal_data.Account",
    # shop-only: begin
    "shop.orders.personal_data.Orders",
    "shop.payments.personal_data.Payments",
    "shop.warehouse.personal_data.Parcels",
    "shop.access.personal_data.Access",
    "shop.entries.personal_data.Entries",
    "shop.dashboard.personal_data.StaffNotes",
    # shop-only: end
    "shop.accounts.personal_data.Records",
]
