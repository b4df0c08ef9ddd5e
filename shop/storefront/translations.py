"""What Babel's commands need to know of the shop. Django's own would need GNU gettext on every machine."""

from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from babel.messages.extract import extract_python
from django.utils.translation import templatize

SHOP = Path(__file__).parent.parent
MAPPING = Path(__file__).with_name("babel.cfg")
FOR_STAFF = {"admin", "dashboard", "jobs", "outbox"}  # Folders. The admin is in English.
KEYWORDS = "gettext_noop gettext_lazy ngettext_lazy:1,2 pgettext_lazy:1c,2 npgettext_lazy:1c,2,3"

# What shoppers see of the libraries. django-allauth has no Vietnamese, and Django's is incomplete.
BORROWED = {
    "allauth.account": ["adapter.py", "fields.py", "forms.py"],
    "allauth.mfa": ["totp/forms.py"],
    "allauth": [
        "templates/account/account_inactive.html",
        "templates/account/messages/email_confirm[ae]*",
        "templates/account/messages/logged_out.txt",
        "templates/account/messages/p[ar][so]*",
        "templates/mfa/email/[rt]*",
        "templates/mfa/messages/[rt]*",
    ],
    "django.contrib.auth": ["password_validation.py"],
}


def sources() -> Iterator[Path]:
    for path in SHOP.rglob("*"):
        if path.suffix in {".py", ".html", ".txt"} and not FOR_STAFF & set(path.relative_to(SHOP).parts):
            yield path
    for package, patterns in BORROWED.items():
        for pattern in patterns:
            yield from Path(str(files(package))).glob(pattern)


def extract_template(file: IO[bytes], *args: Any, **kwargs: Any) -> Iterator[Any]:
    # Django turns a template into calls among filler, which is indented as no Python may be.
    calls = "\n".join(line.strip() for line in templatize(file.read().decode()).splitlines())
    return extract_python(BytesIO(calls.encode()), *args, **kwargs)
