"""Find orders quickly among very many, with no index beyond those that checkout already pays for."""

import re
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.postgres.expressions import ArraySubquery
from django.contrib.postgres.search import SearchQuery
from django.core.paginator import Page, Paginator
from django.db.models import Func, OuterRef, QuerySet
from django.http import HttpRequest

from shop.orders.models import WORDS_OF_NAME, Address, Order, Status
from shop.sales.models import Sale

LONGEST_SEARCH = 254


def search(orders: QuerySet[Order], text: str) -> QuerySet[Order]:
    """By the start of the number or id, of the buyer's email, or of words in the name on the parcel."""
    text = text.strip().lower()[:LONGEST_SEARCH]
    found: list[Any] = [Order.objects.filter(customer__email__startswith=text).values("pk")]
    if re.fullmatch("[0-9a-f]{4,32}", digits := re.sub(r"^order|[#\s-]", "", text)):
        found.append(Order.objects.filter(id__range=[UUID(digits.ljust(32, end)) for end in "0f"]).values("pk"))
    if "@" not in text and (words := re.sub(r"[\\']", " ", text).split()):
        starts = SearchQuery(" & ".join(f"'{word}':*" for word in words), config="simple", search_type="raw")
        found.append(Address.objects.alias(words=WORDS_OF_NAME).filter(words=starts).values("pk"))
    # With OR in place of UNION, PostgreSQL would read every order.
    return orders.filter(pk__in=found[0].union(*found[1:]))


class StatusFilter(admin.SimpleListFilter):
    """By the status that the list shows: a hold is expired once its time is up, before any job has said so."""

    title, parameter_name = "status", "status__exact"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> Any:
        return Status.choices

    def queryset(self, request: HttpRequest, orders: Any) -> Any:
        match status := self.value():
            case None:
                return orders
            case Status.HELD:
                return orders.still_held()
            case Status.EXPIRED:
                return orders.filter(status=status) | orders.lapsed()
        return orders.filter(status=status)


class OrderPaginator(Paginator):
    """Picks a page's ids first, so that only its own rows are joined to their customers and sales."""

    def __init__(self, *args: Any, is_search: bool) -> None:
        super().__init__(*args)
        self.is_search = is_search

    def page(self, number: Any) -> Page:
        orders: Any = self.object_list
        end = self.validate_number(number) * self.per_page
        candidates = orders
        if not self.is_search and orders.query.order_by[0].endswith("created_at"):
            # Orders are indexed by time within each sale only. The newest of all are among the newest of each.
            of_each = ArraySubquery(orders.filter(sale=OuterRef("pk")).values("pk")[:end])
            candidates = self._only(Sale.objects.values_list(Func(of_each, function="unnest")))
        ids = list(candidates.values_list("pk", flat=True)[end - self.per_page : end])
        return Page(self._only(ids).select_related("customer", "sale"), int(number), self)

    def _only(self, ids: Any) -> Any:
        return Order.objects.filter(pk__in=ids).order_by(*self.object_list.query.order_by)  # type: ignore[attr-defined]
