"""The pages that take the catalogue in and out."""

import uuid
from io import BytesIO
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
from shop.catalog.importing import BadFile, BadRows, Question, limits, previews, read_file
from shop.catalog.listing import export_rows
from shop.catalog.models import Import, Product
from shop.infra.spreadsheets import csv_lines

from .import_columns import ColumnsForm, describe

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
        file = form.cleaned_data.pop("file")
        try:
            limits.check_size(file.size)
            return _read(request, file.name, file.read(), form.cleaned_data)
        except BadFile as error:
            return _upload_page(request, form, error)
    return _upload_page(request, form)


def preview(request: HttpRequest, import_id: uuid.UUID) -> HttpResponse:
    if not may_import(request):
        raise PermissionDenied
    if not (kept := Import.objects.defer("file").filter(pk=import_id).first()):
        messages.warning(request, "That preview is more than a day old. Upload the file again.")
        return redirect("admin:catalog_product_import")
    is_answer = request.method == "POST" and "fingerprint" not in request.POST
    if (is_answer or not kept.rows) and not kept.outcome:
        return _read_again(request, kept)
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
    form = ColumnsForm(kept.options) if kept.options else None
    return _page(request, "preview", f"Preview of {kept.file_name}", plan=plan, kept=kept, columns=form, **shown)


def export(request: HttpRequest, products: QuerySet[Product] | None = None) -> StreamingHttpResponse:
    if not admin.site.get_model_admin(Product).has_view_permission(request):
        raise PermissionDenied
    headers = {"Content-Disposition": 'attachment; filename="products.csv"'}
    return StreamingHttpResponse(csv_lines(export_rows(products)), "text/csv; charset=utf-8", headers=headers)


def too_large(request: HttpRequest) -> HttpResponse:
    """NGINX shows this in place of an upload that it would not take."""
    most = {"form": MOST_FORM_MEGABYTES, "image": cleaning.MOST_MEGABYTES, "file": limits.MOST_MEGABYTES}
    return _page(request, "too_large", "That upload is too large", most=most)


def _read(request: HttpRequest, name: str, data: bytes, options: dict[str, Any]) -> HttpResponse:
    """Each reading is kept apart, so that a preview in another tab still confirms what it shows."""
    try:
        reading = read_file(BytesIO(data), **options, seconds=TIME_TO_READ)
        options = options | {"header": describe(reading.header)}
        kept = previews.keep(reading, file_name=name, file=data, options=options)
    except Question as question:
        options = options | {"header": describe(question.header)}
        shown: dict[str, Any] = {"question": question}
    except BadRows as error:
        shown = _problems(error) | {"may_skip": bool(reading.problems)}
    else:
        return redirect("admin:catalog_product_preview", kept.pk)
    kept = previews.keep_unread(file_name=name, file=data, options=options)
    return _page(request, "question", f"Preview of {name}", kept=kept, columns=ColumnsForm(options), **shown)


def _read_again(request: HttpRequest, kept: Import) -> HttpResponse:
    options = {name: value for name, value in kept.options.items() if name != "header"}
    if kept.options and (form := ColumnsForm(kept.options, request.POST)).is_valid():
        options |= form.options()
    try:
        return _read(request, kept.file_name, bytes(kept.file), options)
    except BadFile as error:
        messages.error(request, f"{error} Nothing was changed.")
        is_answer = request.method == "POST" and kept.options
        return redirect(request.path if is_answer else "admin:catalog_product_import")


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
    return _page(request, "import", "Import products", form=form, **_problems(error))


def _problems(error: BadFile | None) -> dict[str, Any]:
    problems = error.problems if isinstance(error, BadRows) else []
    more = max(0, len(problems) - PROBLEMS_SHOWN)
    return {"error": error, "problems": problems[:PROBLEMS_SHOWN], "more_problems": more}


def _page(request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
    context |= admin.site.each_context(request) | {"title": title, "opts": Product._meta}
    return TemplateResponse(request, f"admin/catalog/product/{name}.html", context)
