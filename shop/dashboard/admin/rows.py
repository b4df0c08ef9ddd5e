"""The rows inside a form, such as a product's variants. There may be thousands, and a colleague may delete any."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.forms.formsets import INITIAL_FORM_COUNT, TOTAL_FORM_COUNT, ManagementForm
from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from django.utils.text import get_text_list

NAMES_SHOWN, MOST_WORDS = 5, 10


def some_of(names: Sequence[str]) -> str:
    more = [f"{len(names) - NAMES_SHOWN:,} more"] if names[NAMES_SHOWN:] else []
    return get_text_list([*names[:NAMES_SHOWN], *more], "and")


class Rows(forms.BaseInlineFormSet):
    """Shows a page at a time, since Django takes 1,000 fields in a request. It saves the rows that were sent."""

    model: Any
    prefix: str
    per_page = 50
    search_fields: Sequence[str] = ()

    def __init__(self, *, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request = request
        self.search = request.GET.get(f"{self.prefix}-q", "").strip()
        self.warnings: list[str] = []  # For the user, whether or not the form is saved.
        self.sent = self._drop_deleted_rows() if self.is_bound else []

    def get_queryset(self) -> Any:
        return self.sent if self.is_bound else self.page

    def name_of_deleted(self, prefix: str) -> str:
        """From the data that was sent, since the row is gone."""
        return f"One {self.model._meta.verbose_name}"

    @property
    def changed_forms(self) -> list[Any]:
        """New rows too, and none that is ticked to be deleted."""
        return [form for form in self.forms if form.has_changed() and form not in self.ticked_forms]

    @cached_property
    def ticked_forms(self) -> list[Any]:
        """Django's `deleted_forms` is empty until all are valid."""
        return [form for form in self.forms if form.cleaned_data.get("DELETE")]

    @cached_property
    def page(self) -> Page:
        rows: Any = self.queryset
        for word in self.search.split()[:MOST_WORDS]:
            rows = rows.filter(Q(*((f"{field}__icontains", word) for field in self.search_fields), _connector=Q.OR))
        return Paginator(rows, self.per_page).get_page(self.request.GET.get(f"{self.prefix}-page"))

    @property
    def is_paged(self) -> bool:
        return bool(self.search) or self.page.has_other_pages()

    def page_links(self) -> Iterator[tuple[Any, str]]:
        query = self.request.GET.copy()
        for number in self.page.paginator.get_elided_page_range(self.page.number, on_each_side=2, on_ends=1):
            query[f"{self.prefix}-page"] = str(number)
            yield number, f"?{query.urlencode()}" if isinstance(number, int) and number != self.page.number else ""

    def _drop_deleted_rows(self) -> list[Any]:
        """Django would refuse their hidden ids, with an error that nobody can see or correct."""
        counts: Any = ManagementForm(self.data, prefix=self.prefix)
        if not counts.is_valid():
            return []
        total = min(counts.cleaned_data[TOTAL_FORM_COUNT], self.absolute_max)
        old = range(min(counts.cleaned_data[INITIAL_FORM_COUNT], total))
        ids = [str(self.data.get(f"{self.prefix}-{index}-id")) for index in old]
        rows: Any = self.queryset
        stored = {str(row.pk): row for row in rows.filter(pk__in=filter(re.compile(r"[0-9]{1,18}").fullmatch, ids))}
        found = {index: stored.pop(pk) for index, pk in enumerate(ids) if pk in stored}

        gone = [f"{self.prefix}-{index}" for index in old if index not in found]
        if names := [self.name_of_deleted(prefix) for prefix in gone if f"{prefix}-DELETE" not in self.data]:
            was, it = ("were", "them") if names[1:] else ("was", "it")
            self.warnings.append(f"{some_of(names)} {was} deleted while this form was open. No change to {it} is kept.")

        kept = [*found, *range(len(old), total)]
        self.data, self.files = self._renumbered(self.data, kept), self._renumbered(self.files, kept)
        self.data[self.add_prefix(TOTAL_FORM_COUNT)] = str(len(kept))
        self.data[self.add_prefix(INITIAL_FORM_COUNT)] = str(len(found))
        return list(found.values())

    def _renumbered(self, sent: Any, kept: list[int]) -> Any:
        places = {str(index): place for place, index in enumerate(kept)}
        in_a_row = re.compile(rf"((?:initial-)?{re.escape(self.prefix)})-([0-9]+)-(\w+)")
        fields: Any = MultiValueDict()
        for name, values in sent.lists() if sent else ():
            if not (match := in_a_row.fullmatch(name)):
                fields.setlist(name, values)
            elif match[2] in places:
                fields.setlist(f"{match[1]}-{places[match[2]]}-{match[3]}", values)
        return fields
