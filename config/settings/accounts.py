"""Sign-in by email, with django-allauth."""

from .site import SHOP_NAME

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "account_email"
# shop-only: begin
LOGIN_REDIRECT_URL = "orders"  # Not the home page: it is cached, and cannot say that anything has happened.
# shop-only: end
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"

ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SHOP_NAME}] "
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_ADAPTER = "shop.accounts.adapter.AccountAdapter"
# limits.py takes their place. allauth's own live in the cache, and refuse every sign-in while that is down.
ACCOUNT_RATE_LIMITS = False
# A way in that strangers cannot shut by guessing at the password.
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True

# Lets an API client trade an email and password for an X-Session-Token.
HEADLESS_CLIENTS = ("app",)
