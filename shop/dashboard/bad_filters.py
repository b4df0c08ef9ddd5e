"""Django's lists take any field and lookup from the query, and some values fail only once they are made into SQL."""

from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.contrib import messages
from django.contrib.admin.utils import build_q_object_from_lookup_parameters, prepare_lookup_value
from django.core.exceptions import FieldError, ValidationError
from django.db import DataError, ProgrammingError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

ERRORS = (ValueError, TypeError, LookupError, ArithmeticError, ValidationError, DataError, ProgrammingError)


def name_bad_filter(request: HttpRequest, view: Callable[[], HttpResponse]) -> HttpResponse:
    """An error is put down to a filter only if that filter fails alone too, so that no bug is hidden."""
    try:
        return view()
    except ERRORS:
        for model in apps.get_models():
            if request.path.startswith(address := f"/admin/{model._meta.app_label}/{model._meta.model_name}/"):
                for name, values in request.GET.lists():
                    if _fails(model._default_manager.all(), name, values):
                        shown = Truncator(f"{name}={','.join(values)}").chars(100)
                        messages.error(request, f"The list cannot be filtered by {shown}. It is shown with no filter.")
                        return redirect(address)
        raise


def _fails(rows: QuerySet[Any], name: str, values: list[str]) -> bool:
    try:
        rows.filter(build_q_object_from_lookup_parameters({name: prepare_lookup_value(name, values)})).exists()
    except FieldError:  # It is not a field's filter.
        return False
    except ERRORS:
        return True
    return False
