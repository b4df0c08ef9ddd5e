"""The planner's page in the admin. It reads and writes nothing, so any member of staff may use it."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from . import answers
from .curve import latency_curve
from .forms import CrowdQuestion, LoadQuestion

# How far each slider goes. The box beside it takes whatever the form allows.
SLIDERS = {
    "service_ms": "1 1000",
    "spike": "0 200",
    "utilisation": "0 120",
    "workers": "1 5000",
    "shoppers": "100 10000000",
    "within": "1 3600",
    "requests_each": "1 100",
    "buyer_requests": "1 100",
    "units": "1 1000000",
    "p99_goal_ms": "10 10000",
    "row_ms": "0.1 100",
    "node_workers": "1 64",
}


def planner(request: HttpRequest) -> HttpResponse:
    load, crowd = LoadQuestion(request.GET), CrowdQuestion(request.GET)
    for name, field in (*load.fields.items(), *crowd.fields.items()):
        if name in SLIDERS:
            field.widget.attrs["data-slider"] = SLIDERS[name]

    context = {**admin.site.each_context(request), "title": "Capacity planner", "load": load, "crowd": crowd}
    if load.is_valid():
        context["under_load"] = answers.under_load(load)
        context["curve"] = latency_curve(load.queue(), load.queue().times(load.spike_factor))
    if crowd.is_valid():
        context["for_crowd"] = answers.for_crowd(crowd)
    return render(request, "capacity/planner.html", context)
