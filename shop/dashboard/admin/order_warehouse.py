"""The warehouse's page: files of orders to pack go out, and files of tracking numbers come back."""

from collections import Counter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from shop.catalog.importing.problems import BadFile
from shop.orders.models import Order, Status
from shop.orders.steps import CONTESTED, TO_SHIP
from shop.orders.tracking import ONE_LINE, TRACKING_PAGES
from shop.warehouse import shipping
from shop.warehouse.handing_over import LARGEST_BATCH, UNSENT, send_batch
from shop.warehouse.models import Batch, Parcel, TrackingFile
from shop.warehouse.tracking_files import MOST_MEGABYTES, MOST_ORDERS, read_tracking_file

from .order_export import FOR_THE_WAREHOUSE, FORMS, download
from .order_seen import all_that_was_listed

RECENT, ROWS_SHOWN = 10, 500


class UploadForm(forms.Form):
    file = forms.FileField(
        label="CSV or XLSX",
        help_text="With columns for the order's number or id, the carrier and the tracking number. "
        f"Up to {MOST_ORDERS:,} orders and {MOST_MEGABYTES} MB.",
    )
    carrier = forms.CharField(
        max_length=100,
        required=False,
        validators=[ONE_LINE],
        help_text="For rows that name none.",
        widget=forms.TextInput({"list": "carriers"}),
    )
    encoding = forms.SlugField(max_length=30, required=False, help_text="Of a CSV file that is misread, as cp1251.")
    sheet = forms.CharField(max_length=100, required=False, help_text="Only if several have tracking numbers.")


def warehouse(page: admin.ModelAdmin, request: Any) -> HttpResponse:
    if "send" in request.POST:
        return send(request, all_that_was_listed(request, Order.objects.all()))
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            file = read_tracking_file(**form.cleaned_data)
        except BadFile as error:
            form.add_error("file", str(error))
        else:
            return redirect("admin:tracking_file", file.id)
    context = {
        "title": "Warehouse",
        "form": form,
        "seen_at": timezone.now().isoformat(),
        "unsent": Order.objects.filter(UNSENT).count(),
        "largest": LARGEST_BATCH,
        "disputed": Order.objects.filter(status=Status.PAID, dispute__in=CONTESTED).count(),
        "batches": Batch.objects.select_related("sent_by").order_by("-sent_at")[:RECENT],
        "files": TrackingFile.objects.select_related("confirmed_by").order_by("-uploaded_at")[:RECENT],
        "forms": FORMS,
        "carriers": TRACKING_PAGES,
    }
    return render(request, "dashboard/order_warehouse.html", page.admin_site.each_context(request) | context)


def send(request: Any, orders: QuerySet[Order]) -> HttpResponse:
    if batch := send_batch(orders, by=request.user):
        messages.success(request, f"{batch} is ready, and its addresses are fixed. Download it for the warehouse.")
    else:
        messages.warning(request, "None of these orders waits to be sent. Earlier batches are below.")
    return redirect("admin:warehouse")


def batch_file(page: admin.ModelAdmin, request: HttpRequest, batch_id: int) -> StreamingHttpResponse:
    """Without the orders that have since been shipped, refunded, disputed or taken back."""
    orders, form = get_object_or_404(Batch, pk=batch_id).orders.filter(TO_SHIP), request.GET.get("as", "orders.xlsx")
    return download(request, orders, form, name=f"batch-{batch_id}", tables=FOR_THE_WAREHOUSE)


def tracking_file(page: admin.ModelAdmin, request: Any, file_id: UUID) -> HttpResponse:
    file = get_object_or_404(TrackingFile, pk=file_id)
    if request.method == "POST":
        shipping.confirm(file, by=request.user)
        return redirect(request.path)
    parcels = file.parcels.select_related("order")
    context = {
        "title": file.name,
        "file": file,
        "counts": Counter(file.parcels.values_list("state", flat=True)),
        "left_out": parcels.filter(state=Parcel.State.LEFT_OUT)[:ROWS_SHOWN],
        "parcels": parcels.filter(state__in=[Parcel.State.READY, Parcel.State.SHIPPED])[:ROWS_SHOWN],
        "shown": ROWS_SHOWN,
    }
    return render(request, "dashboard/order_tracking_file.html", page.admin_site.each_context(request) | context)
