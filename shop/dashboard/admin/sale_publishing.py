"""Publish a draft now or at a set time, and take back a sale that nobody has used."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from shop.dashboard.control.steps import announce_change
from shop.dashboard.templatetags.merchant import moment
from shop.sales.models import Sale

from .sale_form import FURTHEST_AHEAD, MomentInput


class PublishingForm(forms.Form):
    step = forms.ChoiceField(choices=[(step, step) for step in ("now", "later", "draft")])
    at = forms.DateTimeField(widget=MomentInput, required=False)

    def __init__(self, data: Any, *, sale: Sale) -> None:
        super().__init__(data, initial={"at": sale.published_at})
        self.sale = sale
        self.fields["at"].label = f"Publish at ({timezone.get_current_timezone_name()} time)"

    def clean(self) -> None:
        """`at` becomes the sale's new `published_at`."""
        sale, step, at, now = self.sale, self.cleaned_data.get("step"), self.cleaned_data.get("at"), timezone.now()
        if step != "later":
            self.errors.pop("at", None)
            at = self.cleaned_data["at"] = now if step == "now" else None
        if step == "draft" and (sale.orders.exists() or sale.entries.exists()):
            raise forms.ValidationError("Shoppers have taken part, so it stays published. You can unlist or end it.")
        if step == "draft" or sale.is_published or self.errors:
            return
        if at is None or not now <= at < now + FURTHEST_AHEAD:
            self.add_error("at", "Give a time that is still to come, and within five years.")
        elif sale.ends_at and sale.ends_at <= at:
            raise forms.ValidationError("It would have ended by then. Edit the sale's end first.")
        elif sale.draws_at and sale.draws_at <= at:
            raise forms.ValidationError("Its entries would have closed by then. Edit the time of its draw first.")


@permission_required("sales.change_sale", raise_exception=True)
def publishing(request: HttpRequest, sale_id: int) -> HttpResponse:
    with transaction.atomic():
        # Of two clicks, the second waits here and finds it done. Orders do not wait for this kind of lock.
        sales = Sale.objects.select_for_update(no_key=True) if request.method == "POST" else Sale.objects.all()
        sale = get_object_or_404(sales, pk=sale_id)
        form = PublishingForm(request.POST or None, sale=sale)
        if form.is_valid():
            _publish(request, sale, form.cleaned_data["at"])
            return redirect("admin:sale_control_room", sale.pk)
    context = {**admin.site.each_context(request), "title": "Publishing", "sale": sale, "form": form}
    return render(request, "dashboard/sale_publishing.html", context)


def _publish(request: Any, sale: Sale, at: datetime | None) -> None:
    if at and sale.is_published:
        messages.info(request, "The sale is already published.")
    elif at != sale.published_at:
        sale.published_at = at
        sale.save(update_fields=["published_at"])
        text = "Made the sale a draft."
        if at:
            text = "Published the sale." if sale.is_published else f"Set the sale to be published at {moment(at)}."
        sale.journal.create(text=text, made_by=request.user)
        announce_change(sale.slug)
        messages.success(request, text)
