from typing import Any

from django.conf import settings
from django.core.files.storage import storages
from django.core.management import BaseCommand, CommandError, call_command, get_commands
from django.core.servers.basehttp import get_internal_wsgi_application
from django.utils.module_loading import autodiscover_modules

from shop.infra.storage import MediaStorage
from shop.preparing.fitness import check_servers
from shop.preparing.starting import run_start_steps


class Command(BaseCommand):
    help = (
        "Check that the settings and the servers are fit for production, and migrate. In demo mode, also make the "
        "bucket and the demo's data. Safe to repeat; run it before the nodes."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.DEMO_MODE:
            call_command("check", deploy=True, fail_level="WARNING")
        self._require_fit_servers()
        get_internal_wsgi_application()  # So that code which a node cannot load stops the release here.
        autodiscover_modules("tasks")  # Or a typo there would stop the workers and beats.
        call_command("migrate", interactive=False, verbosity=options["verbosity"])
        run_start_steps()
        if settings.DEMO_MODE:
            if isinstance(storage := storages["default"], MediaStorage):
                storage.ensure_bucket()
            if "seed_demo" in get_commands():
                call_command("seed_demo")

    def _require_fit_servers(self) -> None:
        problems = []
        for found in check_servers():
            text = "\n  ".join(filter(None, [found.msg.strip(), found.hint]))
            if found.is_serious():
                problems.append(text)
            else:
                self.stderr.write(f"Warning: {text}", self.style.WARNING)
        if problems:
            raise CommandError("\n".join(problems))
