from collections.abc import Callable
from typing import NamedTuple

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string

from shop.infra.refusals import Invalid
from shop.sales.models import Sale

from . import steps
from .auditing import ask_for_audit
from .entries import people_of
from .figures import figures
from .forms import RateForm, StepForm, StockForm
from .sharing import shared


class Control(NamedTuple):
    step: Callable[..., str]
    form: type[StepForm] = StepForm
    permission: str = "sales.run_sale"


CONTROLS = {
    "pause": Control(steps.pause),
    "resume": Control(steps.resume),
    "end": Control(steps.end),
    "audit": Control(ask_for_audit),
    "rate": Control(steps.set_rate, RateForm),
    "stock": Control(steps.change_stock, StockForm, "inventory.add_stockadjustment"),
}


def control_room(request: HttpRequest, sale_id: int) -> HttpResponse:
    _require(request, "sales.view_sale")
    sale = get_object_or_404(Sale, pk=sale_id)
    forms = {name: control.form(sale=sale) for name, control in CONTROLS.items()}
    if request.method == "POST":
        if (name := request.POST.get("step", "")) not in CONTROLS:
            return HttpResponseBadRequest("There is no such step.")
        control = CONTROLS[name]
        _require(request, control.permission)
        form = forms[name] = control.form(request.POST, sale=sale)
        if form.is_valid():
            _take(request, control, sale, form)
        if not form.errors:
            return redirect(request.path)
        problems = " ".join(f"{field.label}: {field.errors[0]}" for field in form if field.errors)
        messages.error(request, f"Nothing was changed. {problems}")
    context = {**admin.site.each_context(request), **figures(sale), "title": sale.name, "forms": forms}
    return render(request, "dashboard/control/room.html", context)


def live(request: HttpRequest, sale_id: int) -> HttpResponse:
    """The parts of the page that change. They are made once a second at most, however many ask."""
    _require(request, "sales.view_sale")

    def make() -> str:
        return render_to_string("dashboard/control/live.html", figures(get_object_or_404(Sale, pk=sale_id)))

    parts = shared(f"control-room:{sale_id}", make, seconds=1)
    return HttpResponse(parts) if parts else HttpResponse(status=204)


def journal(request: HttpRequest, sale_id: int) -> HttpResponse:
    _require(request, "sales.view_sale")
    sale = get_object_or_404(Sale, pk=sale_id)
    page = Paginator(sale.journal.select_related("made_by"), 100).get_page(request.GET.get("page"))
    context = {**admin.site.each_context(request), "title": "Who did what", "sale": sale, "journal": page}
    return render(request, "dashboard/control/journal.html", context)


def entrants(request: HttpRequest, sale_id: int) -> HttpResponse:
    """It names people, as the list of orders does."""
    _require(request, "orders.view_order")
    sale, offered = get_object_or_404(Sale, pk=sale_id), "offered" in request.GET
    page = Paginator(people_of(sale, offered=offered), 100).get_page(request.GET.get("page"))
    title = ("Winners" if sale.draws_at else "Offered a unit") if offered else "Still waiting"
    context = {**admin.site.each_context(request), "title": title, "sale": sale, "entries": page, "offered": offered}
    return render(request, "dashboard/control/entrants.html", context)


def _take(request: HttpRequest, control: Control, sale: Sale, form: StepForm) -> None:
    try:
        messages.success(request, control.step(sale, by=request.user, **form.cleaned_data))
    except steps.NothingToDo as why:
        messages.info(request, str(why))
    except Invalid as refusal:
        for field, problem in refusal.errors.items():
            form.add_error(field, problem)


def _require(request: HttpRequest, permission: str) -> None:
    if not request.user.has_perm(permission):
        raise PermissionDenied
