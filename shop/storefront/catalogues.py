"""Keep locale/ in step with the code. It uses Babel, so that no machine needs GNU gettext."""

from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.conf import settings
from django.utils.translation import templatize, to_locale

SHOP = Path(__file__).parent.parent
FOR_STAFF = {"admin", "dashboard", "jobs", "outbox"}  # Folders. The admin is in English.
KEYWORDS = DEFAULT_KEYWORDS | {"gettext_noop": None} | {f"{name}_lazy": spec for name, spec in DEFAULT_KEYWORDS.items()}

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


def catalogue_paths() -> dict[str, Path]:
    """By locale. English is what the code is written in."""
    locales = [to_locale(code) for code, _ in settings.LANGUAGES if code != "en"]
    return {locale: Path(settings.LOCALE_PATHS[0], locale, "LC_MESSAGES", "django.po") for locale in locales}


def wanted_messages() -> Catalog:
    wanted = Catalog()
    for path in _sources():
        text = path.read_text(encoding="utf-8")
        if path.suffix != ".py":  # It comes out as calls among filler, which is indented as no Python may be.
            text = "\n".join(line.strip() for line in templatize(text).splitlines())
        for _, message, _, context in extract("python", BytesIO(text.encode()), KEYWORDS):
            wanted.add(message, context=context)
    return wanted


def updated(locale: str, path: Path, wanted: Catalog) -> Catalog:
    """The catalogue with exactly the wanted messages. New ones have no translation."""
    old = pofile.read_po(BytesIO(path.read_bytes())) if path.exists() else Catalog(locale, header_comment="")
    new = Catalog(locale, header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    for message in filter(lambda message: message.id, wanted):
        if kept := old.get(message.id, message.context):
            new[kept.id] = kept
        else:
            new.add(message.id, ("",) * new.num_plurals if message.pluralizable else "", context=message.context)
    return new


def faults(catalogue: Catalog) -> list[str]:
    found = [f"{message.id!r}: {error}" for message, errors in catalogue.check() for error in errors]
    for message in catalogue:
        forms = message.string if isinstance(message.string, tuple | list) else [message.string]
        if message.id and (message.fuzzy or not all(forms)):
            found.append(f"{message.id!r}: not translated")
    return found


def as_po(catalogue: Catalog) -> bytes:
    pofile.write_po(text := BytesIO(), catalogue, width=120, sort_output=True, ignore_obsolete=True)
    return text.getvalue().rstrip() + b"\n"


def as_mo(catalogue: Catalog) -> bytes:
    mofile.write_mo(compiled := BytesIO(), catalogue)
    return compiled.getvalue()


def _sources() -> Iterator[Path]:
    for path in SHOP.rglob("*"):
        if path.suffix in {".py", ".html", ".txt"} and not FOR_STAFF & set(path.relative_to(SHOP).parts):
            yield path
    for package, patterns in BORROWED.items():
        for pattern in patterns:
            yield from Path(str(files(package))).glob(pattern)
