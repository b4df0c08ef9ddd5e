"""A saved sale form, in words for the journal."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.text import Truncator

from shop.catalog.money import PriceInput, format_money


def describe_changes(form: Any, formsets: list[Any], *, is_new: bool) -> Iterator[str]:
    if is_new:
        yield "Set up the sale."
    else:
        for name in form.changed_columns:
            if name == "shared_code":  # Those who only look can read the journal.
                yield "Changed the shared access code."
                continue
            yield f"Changed “{form[name].label}” {_from_and_to(form, name)}."
    for formset in formsets:
        yield from formset.journal


def _from_and_to(form: Any, name: str) -> str:
    is_price = isinstance(form.fields[name], PriceInput)
    old, new = (
        format_money(each[name]) if is_price else _show(each[name]) for each in (form.initial, form.cleaned_data)
    )
    return f"from {old} to {new}"


def _show(value: Any) -> str:
    match value:
        case None | "" | []:
            return "none"
        case bool():
            return "yes" if value else "no"
        case datetime():
            return f"{timezone.localtime(value):%Y-%m-%d %H:%M %Z}"
        case list():
            return Truncator(", ".join(value)).chars(60)
        case str():
            return f"“{Truncator(value).chars(60)}”"
    return f"{value:,.10g}"
