"""The marathon's shop: each sale has a strategy of its own, and a control can take one guard away."""

import os

from django.apps import AppConfig


class MarathonConfig(AppConfig):
    name = "loadtests.marathon"

    def ready(self) -> None:
        from shop.entries.models import EntryQuerySet, State
        from shop.payments import settling

        without = os.environ.get("MARATHON_WITHOUT")
        if without == "exact-total":
            settling._pays_in_full = lambda payment, order: True
        if without == "line-order":
            EntryQuerySet.waiting = lambda self: self.filter(state=State.WAITING).order_by("-id")  # type: ignore[method-assign]
