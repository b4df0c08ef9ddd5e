"""A sale's single-use codes and invitations. They open the sale, so those who only look do not get this page."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header

from shop.access import inviting
from shop.access.codes import MOST_AT_A_TIME, make_codes, plain_code
from shop.access.figures import codes_used
from shop.catalog.importing.problems import BadFile
from shop.infra.spreadsheets import csv_lines
from shop.sales.models import Sale

PROBLEMS_SHOWN = 20


class CodesForm(forms.Form):
    count = forms.IntegerField(label="How many more", min_value=1, max_value=MOST_AT_A_TIME)


class GuestsForm(forms.Form):
    emails = forms.CharField(label="Email addresses", required=False, widget=forms.Textarea({"rows": 4}))
    file = forms.FileField(label="Or a CSV or XLSX file", required=False)

    def clean(self) -> None:
        self.guests = inviting.read_pasted(self.cleaned_data.get("emails", ""))
        if file := self.cleaned_data.get("file"):
            try:
                from_file = inviting.read_file(file)
            except BadFile as problem:
                raise forms.ValidationError({"file": str(problem)}) from problem
            self.guests.emails += from_file.emails
            self.guests.problems += from_file.problems
        if not (self.guests.emails or self.errors):
            raise forms.ValidationError({"emails": "There is no email address here."})


def _make(sale: Sale, form: Any) -> str:
    return f"Made single-use access codes: {len(make_codes(sale, form.cleaned_data['count'])):,}."


def _delete_unused(sale: Sale, form: Any) -> str:
    return f"Deleted the unused access codes: {sale.access_codes.filter(used_by=None).delete()[0]:,}."


def _invite(sale: Sale, form: Any) -> str:
    return f"Added invitations: {inviting.invite(sale, form.guests.emails):,}."


def _uninvite(sale: Sale, form: Any) -> str:
    return f"Took invitations back: {inviting.uninvite(sale, form.guests.emails):,}."


STEPS: dict[str, tuple[Callable[[Sale, Any], str], type[forms.Form]]] = {
    "make": (_make, CodesForm),
    "delete_unused": (_delete_unused, forms.Form),
    "invite": (_invite, GuestsForm),
    "uninvite": (_uninvite, GuestsForm),
}


@permission_required("sales.change_sale", raise_exception=True)
def access(request: HttpRequest, sale_id: int) -> HttpResponse:
    sale = get_object_or_404(Sale, pk=sale_id)
    shown: dict[type[forms.Form], forms.Form] = {CodesForm: CodesForm(), GuestsForm: GuestsForm()}
    if request.method == "POST":
        if request.POST.get("step") not in STEPS:
            return HttpResponseBadRequest("There is no such step.")
        step, kind = STEPS[request.POST["step"]]
        form = shown[kind] = kind(request.POST, request.FILES)
        if form.is_valid():
            _take(request, sale, step, form)
            return redirect(request.path)
    elif rows := {"codes": _codes, "invitations": _invitations}.get(name := request.GET.get("export", "")):
        headers = {"Content-Disposition": content_disposition_header(True, f"{sale.slug}-{name}.csv")}
        return HttpResponse(csv_lines(rows(sale)), content_type="text/csv; charset=utf-8", headers=headers)
    context = {
        **admin.site.each_context(request),
        "title": "Codes and invitations",
        "sale": sale,
        "figures": codes_used(sale.pk),
        "shared_link": _link(sale, code=plain_code(sale.shared_code)),
        "link": _link(sale),
        "codes_form": shown[CodesForm],
        "guests_form": shown[GuestsForm],
    }
    if request.method == "POST":
        context["errors"] = True  # So that `save_once` does not take it for saved.
    return TemplateResponse(request, "dashboard/sale_access.html", context)


def _take(request: Any, sale: Sale, step: Callable[[Sale, Any], str], form: Any) -> None:
    with transaction.atomic():
        entry = sale.journal.create(text=step(sale, form), made_by=request.user)
    messages.success(request, entry.text)
    if problems := isinstance(form, GuestsForm) and form.guests.problems:
        some = " ".join(map(str, problems[:PROBLEMS_SHOWN]))
        messages.warning(request, f"Left out: {len(problems):,}. {some}")


def _link(sale: Sale, **query: str) -> str:
    return settings.SITE_URL + reverse("access", args=[sale.slug], query=query)


def _codes(sale: Sale) -> Iterator[Sequence[object]]:
    yield ["code", "link", "made", "used by"]
    link = _link(sale)
    for code, made, email in sale.access_codes.order_by("id").values_list("code", "created_at", "used_by__email"):
        yield [code, f"{link}?code={code}", f"{timezone.localtime(made):%Y-%m-%d %H:%M:%S}", email]


def _invitations(sale: Sale) -> Iterator[Sequence[object]]:
    yield ["email"]
    yield from ([email] for email in sale.invitations.order_by("id").values_list("email", flat=True))
