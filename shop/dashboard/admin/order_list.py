"""Find orders quickly among very many, with no index that checkout would pay for."""

import re
import unicodedata
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.postgres.expressions import ArraySubquery
from django.core.paginator import Page, Paginator
from django.db.models import BooleanField, Func, OuterRef, Q, QuerySet, Value
from django.http import HttpRequest

from shop.orders.models import Address, Order, Status
from shop.orders.steps import CONTESTED, with_current_status
from shop.sales.models import Sale
from shop.warehouse.handing_over import UNSENT
from shop.warehouse.models import Batch

LONGEST_SEARCH = 254


def search(orders: QuerySet[Order], text: str) -> QuerySet[Order]:
    """By the start of the number or id, of the buyer's email, or of words in the name; or by tracking number."""
    typed = text.strip()[:LONGEST_SEARCH]
    text = unicodedata.normalize("NFKC", typed).lower().replace("\u2019", "'")
    found: list[Any] = [Order.objects.filter(customer__email__startswith=text).values("pk")]
    if re.fullmatch("[0-9a-f]{4,32}", digits := re.sub(r"^order|[#\s-]", "", text)):
        found.append(Order.objects.filter(id__range=[UUID(digits.ljust(32, end)) for end in "0f"]).values("pk"))
    if "@" not in text:
        # The functions and both indexes are in the warehouse's migration 0002_search.
        words = Func("name", function="name_vector")
        # As a subquery, or for a common name PostgreSQL would skip the index and work out every name's words anew.
        wanted = Func(Value(typed), template="(SELECT name_query(%(expressions)s))")
        matches = Func(words, wanted, template="%(expressions)s", arg_joiner=" @@ ", output_field=BooleanField())
        found.append(Address.objects.filter(matches).values("pk"))
        found.append(Order.objects.exclude(tracking_number="").filter(tracking_number__iexact=typed).values("pk"))
    # With OR in place of UNION, PostgreSQL would read every order.
    return orders.filter(pk__in=found[0].union(*found[1:]))


class StatusFilter(admin.SimpleListFilter):
    title, parameter_name = "status", "status__exact"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> Any:
        return Status.choices

    def queryset(self, request: HttpRequest, orders: Any) -> Any:
        return orders if (status := self.value()) is None else with_current_status(orders, status)


class ShippingFilter(admin.SimpleListFilter):
    title, parameter_name = "shipping", "shipping"
    CHOICES = {
        "unsent": ("To send to the warehouse", UNSENT),
        "sent": ("With the warehouse", Q(status=Status.PAID, sent_to_warehouse_at__isnull=False)),
        "disputed": ("Disputed", Q(dispute__in=CONTESTED)),
    }

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> Any:
        return [(value, label) for value, (label, _) in self.CHOICES.items()]

    def queryset(self, request: HttpRequest, orders: Any) -> Any:
        if (value := self.value()) is None:
            return orders
        if value not in self.CHOICES:
            raise IncorrectLookupParameters
        return orders.filter(self.CHOICES[value][1])


class BatchFilter(admin.SimpleListFilter):
    title, parameter_name = "batch", "batch"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> Any:
        """Only the chosen one: the warehouse's page links here."""
        if (value := self.value()) and not re.fullmatch("[0-9]{1,18}", value):
            raise IncorrectLookupParameters
        return [(value, f"Batch {value}")] if value else []

    def queryset(self, request: HttpRequest, orders: Any) -> Any:
        return orders.filter(sent_to_warehouse_at__in=Batch.objects.filter(pk=self.value() or 0).values("sent_at"))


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
