"""An action applies to the orders that staff saw, and not to those that have come to match since.

The list sends back when it was made and, if they are few enough for a step, the ids of all its orders.
"""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from shop.infra.refusals import Refusal
from shop.orders.models import Order

MOST_AT_ONCE = 200  # Each order is a transaction of its own, and all must fit in one request.


class RememberingList(ChangeList):
    seen_ids = ""

    def get_results(self, request: HttpRequest) -> None:
        self.seen_at = timezone.now().isoformat()
        super().get_results(request)
        if request.method == "GET" and self.result_count <= MOST_AT_ONCE:
            orders: Any = self.queryset.only("id").select_related(None) if self.multi_page else self.result_list
            ids = [order.id.hex for order in orders]
            self.seen_ids, self.result_count = ",".join(ids), len(ids)  # One may have come since they were counted.


def all_that_was_listed(request: HttpRequest, orders: QuerySet[Order]) -> QuerySet[Order]:
    """What "Select all" meant."""
    if ids := request.POST.get("seen_ids"):
        try:
            return orders.filter(id__in=[UUID(each) for each in ids.split(",")])
        except ValueError:
            raise BadRequest("seen_ids has something that is not an order's id.") from None
    if moment := seen_at(request):
        return orders.filter(created_at__lte=moment).exclude(paid_at__gt=moment)
    return orders


def seen_at(request: HttpRequest) -> datetime | None:
    if not (text := request.POST.get("seen_at")):
        return None
    try:
        return datetime.fromisoformat(text).astimezone(timezone.get_default_timezone())
    except (ValueError, OverflowError):
        raise BadRequest("seen_at is not a time.") from None


def do_each(
    page: admin.ModelAdmin, request: HttpRequest, chosen: Collection[Any], step: Callable[..., None], done: str
) -> None:
    """Each by itself: one that has changed since staff saw it is named, and stops no other."""
    count = 0
    for each in chosen:
        try:
            step(each, partial(page.log_change, request, each, done))
        except Refusal as refusal:
            messages.warning(request, f"{each}: {refusal.message}")
        else:
            count += 1
    if count:
        messages.success(request, f"{done}: {count} of {len(chosen)}.")
