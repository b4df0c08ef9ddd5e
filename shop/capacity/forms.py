"""The planner's two questions. The command and the page both ask through these, and so share limits and defaults."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings

from .planning import MOST_WORKERS, Plan, best_p99_ms
from .queueing import Queue


def _number(label: str, initial: float | None, least: float, most: float, *, required: bool = True) -> forms.Field:
    return forms.FloatField(label=label, initial=initial, min_value=least, max_value=most, required=required)


def _count(label: str, initial: int, most: int) -> forms.Field:
    return forms.IntegerField(label=label, initial=initial, min_value=1, max_value=most)


class Question(forms.Form):
    service_ms = _number("Service time, ms", 10, 0.01, 60_000)
    spike = _number("Spike, %", 20, 0, 10_000)

    def __init__(self, given: Mapping[str, Any]) -> None:
        defaults = {name: field.initial for name, field in self.base_fields.items()}
        if given.get("rate"):
            defaults.pop("utilisation", None)
        # A box that was emptied is an error, or the answer would be to a question that the page does not show.
        super().__init__(defaults | {name: given[name] for name in self.base_fields if name in given})

    @property
    def spike_factor(self) -> float:
        return float(1 + self.cleaned_data["spike"] / 100)


class LoadQuestion(Question):
    """What will this fleet do under this load?"""

    utilisation = _number("Busy, %", 60, 0, 10_000, required=False)
    rate = _number("Or requests a second", None, 0, 1e9, required=False)
    workers = _count("Workers", 1, MOST_WORKERS)

    def clean(self) -> None:
        if [self.cleaned_data.get(name, 0) for name in ("utilisation", "rate")].count(None) != 1:
            self.add_error("utilisation", "Give this or the requests a second, and leave the other empty.")

    def queue(self) -> Queue:
        given = self.cleaned_data
        fleet = {"service_ms": given["service_ms"], "workers": given["workers"]}
        if given["rate"] is not None:
            return Queue(given["rate"], **fleet)
        return Queue.at_utilisation(given["utilisation"] / 100, **fleet)


class CrowdQuestion(Question):
    """What fleet does this crowd need?"""

    shoppers = _count("Shoppers", 10_000, 10**9)
    within = _number("All served within, s", 60, 0.1, 86_400)
    requests_each = _number("Requests of each", 1, 1, 1000)
    buyer_requests = _number("Requests of each who is let in", 7, 1, 1000)
    units = _count("Units of the most wanted offer", 100, 10**9)
    p99_goal_ms = _number("Goal for p99, ms", 250, 0.1, 600_000)
    row_ms = _number("Stock row locked for, ms", 2, 0.01, 10_000)
    node_workers = _count("Workers on a node", 2, 256)

    def clean(self) -> None:
        if self.errors:
            return
        if self.cleaned_data["p99_goal_ms"] <= (best := best_p99_ms(self.cleaned_data["service_ms"])):
            self.add_error("p99_goal_ms", f"With no wait at all, p99 is {best:,.1f} ms. Raise the goal above that.")
        elif self.plan().workers is None:
            self.add_error("shoppers", f"That takes over {MOST_WORKERS:,} workers. Give the crowd more time.")

    def plan(self) -> Plan:
        pool: Any = settings.DATABASES["default"]["OPTIONS"]
        return Plan(**{**self.cleaned_data, "spike": self.spike_factor, "pool_size": pool["pool"]["max_size"]})
