from pathlib import Path

from django.apps import apps
from django.test.runner import DiscoverRunner

from config.env import ROOT
from shop.infra.pauses import allow_pauses


class Runner(DiscoverRunner):
    """For `manage.py test`. With no label it looks in the project's apps, since tests/ is written for pytest."""

    def run_tests(self, test_labels, **options):
        allow_pauses()
        own = [app.name for app in apps.get_app_configs() if Path(app.path) == ROOT / app.name.replace(".", "/")]
        return super().run_tests(test_labels or own, **options)
