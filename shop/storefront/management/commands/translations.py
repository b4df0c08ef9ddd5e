from typing import Any

from django.core.management import BaseCommand, CommandError

from shop.storefront import catalogues


class Command(BaseCommand):
    help = "Add the code's new messages to each catalogue in locale/, compile it, and list what is not translated."

    def handle(self, *args: Any, **options: Any) -> None:
        wanted, faults = catalogues.wanted_messages(), []
        for locale, path in catalogues.catalogue_paths().items():
            catalogue = catalogues.updated(locale, path, wanted)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(catalogues.as_po(catalogue))
            path.with_suffix(".mo").write_bytes(catalogues.as_mo(catalogue))
            faults += [f"{locale} {fault}" for fault in catalogues.faults(catalogue)]
        if faults:
            raise CommandError("\n".join(["Translate these in locale/, and run this again:", *faults]))
        self.stdout.write("Every message is translated and compiled.")
