from typing import Any

from django.conf import settings
from django.core.files.storage import storages
from django.core.management import BaseCommand, call_command, get_commands
from django.core.servers.basehttp import get_internal_wsgi_application

from shop.infra.starting import run_start_steps
from shop.infra.storage import MediaStorage


class Command(BaseCommand):
    help = (
        "Check that the settings are fit for production, and migrate. In demo mode, migrate and make the bucket and "
        "the demo's data. Safe to repeat; run it before the nodes."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.DEMO_MODE:
            call_command("check", deploy=True, fail_level="WARNING")
        get_internal_wsgi_application()  # So that code which a node cannot load stops the release here.
        call_command("migrate", interactive=False, verbosity=options["verbosity"])
        run_start_steps()
        if settings.DEMO_MODE:
            if isinstance(storage := storages["default"], MediaStorage):
                storage.ensure_bucket()
            if "seed_demo" in get_commands():
                call_command("seed_demo")
