"""The pages that take the catalogue in and out."""

import uuid
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from shop.accounts.models import User
from shop.catalog.images import cleaning
from shop.catalog.importing import BadFile, BadRows, limits, previews, read_file
from shop.catalog.listing import export_rows
from shop.catalog.models import Import, Product
from shop.infra.spreadsheets import csv_lines

MOST_FORM_MEGABYTES = 50  # As in deploy/nginx/site.conf.
TIME_TO_READ = 20  # Seconds. NGINX waits for 35.
PROBLEMS_SHOWN, CHANGES_SHOWN = 1000, 100
ENCODINGS = {
    "": "Detect it",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (old Mac)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp949": "Korean (Windows-949)",
}


class ImportForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx", "data-most-megabytes": limits.MOST_MEGABYTES}),
        help_text=f"CSV or XLSX, of up to {limits.MOST_MEGABYTES} MB and {limits.MOST_ROWS:,} rows.",
    )
    encoding = forms.ChoiceField(choices=ENCODINGS, required=False, help_text="For a CSV file that is not Unicode.")
    sheet = forms.CharField(required=False, help_text="For a workbook that has products on several sheets.")


def may_import(request: HttpRequest) -> bool:
    return request.user.has_perms(
        [f"catalog.{verb}_{noun}" for verb in ("add", "change") for noun in ("product", "variant")]
    )


def upload(request: HttpRequest) -> HttpResponse:
    if not may_import(request):
        raise PermissionDenied
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        try:
            reading = read_file(**form.cleaned_data, seconds=TIME_TO_READ)
            kept = previews.keep(reading, file_name=form.cleaned_data["file"].name)
        except BadFile as error:
            return _upload_page(request, form, error)
        return redirect("admin:catalog_product_preview", kept.pk)
    return _upload_page(request, form)


def preview(request: HttpRequest, import_id: uuid.UUID) -> HttpResponse:
    if not may_import(request):
        raise PermissionDenied
    if not (kept := Import.objects.filter(pk=import_id).first()):
        messages.warning(request, "That preview is more than a day old. Upload the file again.")
        return redirect("admin:catalog_product_import")
    try:
        if request.method == "POST" or kept.outcome:
            return _confirm(request, kept)
        plan = previews.preview(kept)
    except BadRows as error:  # The catalogue has changed since the upload.
        return _upload_page(request, ImportForm(), error)
    except BadFile as error:
        messages.warning(request, f"{error} Nothing was imported.")
        return redirect(request.path)
    shown = {"additions": plan.additions[:CHANGES_SHOWN], "changes": plan.changes[:CHANGES_SHOWN]}
    return _page(request, "preview", f"Preview of {kept.file_name}", plan=plan, **shown)


def export(request: HttpRequest, products: QuerySet[Product] | None = None) -> StreamingHttpResponse:
    if not admin.site.get_model_admin(Product).has_view_permission(request):
        raise PermissionDenied
    headers = {"Content-Disposition": 'attachment; filename="products.csv"'}
    return StreamingHttpResponse(csv_lines(export_rows(products)), "text/csv; charset=utf-8", headers=headers)


def too_large(request: HttpRequest) -> HttpResponse:
    """NGINX shows this in place of an upload that it would not take."""
    most = {"form": MOST_FORM_MEGABYTES, "image": cleaning.MOST_MEGABYTES, "file": limits.MOST_MEGABYTES}
    return _page(request, "too_large", "That upload is too large", most=most)


def _confirm(request: HttpRequest, kept: Import) -> HttpResponse:
    if plan := previews.confirm(kept, fingerprint=request.POST.get("fingerprint", "")):
        messages.success(request, f"Imported {kept.file_name}: {plan.summary}.")
        LogEntry.objects.create(
            user=cast(User, request.user),
            content_type=ContentType.objects.get_for_model(Product),
            object_repr=f"Import of {kept.file_name}"[:200],
            action_flag=CHANGE,
            change_message=plan.summary,
        )
    elif kept.outcome:
        messages.info(request, f"{kept.file_name} has been imported already: {kept.outcome}.")
    else:
        messages.info(request, f"{kept.file_name} is being imported already. Reload this page in a moment.")
    return redirect("admin:catalog_product_changelist")


def _upload_page(request: HttpRequest, form: ImportForm, error: BadFile | None = None) -> HttpResponse:
    problems = error.problems if isinstance(error, BadRows) else []
    shown = {"problems": problems[:PROBLEMS_SHOWN], "more_problems": max(0, len(problems) - PROBLEMS_SHOWN)}
    return _page(request, "import", "Import products", form=form, error=error, **shown)


def _page(request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
    context |= admin.site.each_context(request) | {"title": title, "opts": Product._meta}
    return TemplateResponse(request, f"admin/catalog/product/{name}.html", context)
