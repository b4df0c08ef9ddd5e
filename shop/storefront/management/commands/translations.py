from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from babel.messages.frontend import CommandLineInterface
from babel.messages.pofile import read_po
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.translation import to_locale

from shop.storefront.translations import KEYWORDS, MAPPING, sources

UPDATE = ["--init-missing", "--no-fuzzy-matching", "--ignore-obsolete", "--ignore-pot-creation-date", "--width=120"]


class Command(BaseCommand):
    help = "Add the code's new messages to the translations in locale/, compile them, and list what is not translated."

    def handle(self, *args: Any, **options: Any) -> None:
        folder, faults = settings.LOCALE_PATHS[0], list[str]()
        with TemporaryDirectory() as scratch:
            template = Path(scratch, "django.pot")
            pybabel(
                "extract", "-F", MAPPING, "-k", KEYWORDS, "--no-location", "--sort-output", "-o", template, *sources()
            )
            for locale in (to_locale(code) for code, _ in settings.LANGUAGES if code != "en"):
                pybabel("update", "-D", "django", "-d", folder, "-l", locale, "-i", template, *UPDATE)
                pybabel("compile", "-D", "django", "-d", folder, "-l", locale)
                faults += (f"{locale} {fault}" for fault in faults_in(Path(folder, locale, "LC_MESSAGES/django.po")))
        if faults:
            raise CommandError("\n".join(["Translate these in locale/, and run this again:", *faults]))
        self.stdout.write("Every message is translated and compiled.")


def pybabel(*arguments: object) -> None:
    CommandLineInterface().run(["pybabel", "--quiet", *map(str, arguments)])


def faults_in(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        messages = read_po(file)
    yield from (f"{message.id!r}: {error}" for message, errors in messages.check() for error in errors)
    for message in messages:
        forms = message.string if isinstance(message.string, tuple | list) else [message.string]
        if message.id and (message.fuzzy or not all(forms)):
            yield f"{message.id!r}: not translated"
