import uuid
from functools import partial, wraps
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBadRequest
from django.urls import path

from shop.capacity.page import planner
from shop.catalog.currency import currency_mismatch
from shop.infra.refusals import Unavailable

from .bad_filters import name_bad_filter
from .double_taps import FIELD, save_once

# A model that is not named here is listed under the last heading.
SECTIONS = {
    "Selling": ["Sale", "Order", "Product", "StockAdjustment", "Page"],
    "Pricing": ["DiscountCode", "ShippingRate", "TaxRate"],
    "Integrations": ["Webhook", "Delivery", "ApiKey"],
    "People": ["User", "Group"],
    "Operations": ["JobRun", "OutboxMessage"],
}


class MerchantSite(admin.AdminSite):
    site_header = site_title = settings.SHOP_NAME
    index_title = "Your shop"
    enable_nav_sidebar = False  # The header has the links, on a phone too.

    def get_urls(self) -> list[Any]:
        return [path("capacity/", self.admin_view(planner), name="capacity"), *super().get_urls()]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if request.method == "POST" and (mismatch := currency_mismatch()):  # Or a form would save wrong prices.
                raise Unavailable(mismatch)
            if _selects_a_bad_id(request):
                return HttpResponseBadRequest("One of the selected rows has no valid id.")
            if "_saveasnew" in request.POST and not getattr(_model_admin(request), "save_as", False):
                return HttpResponseBadRequest("This form has no Save as new.")  # Django would obey all the same.
            return save_once(request, partial(name_bad_filter, request, partial(view, request, *args, **kwargs)))

        return super().admin_view(checked, cacheable)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {FIELD: uuid.uuid4().hex}

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """By what a merchant does, and not by Django app."""
        apps = super().get_app_list(request, app_label)
        if app_label:
            return apps
        models = {model["object_name"]: model for app in apps for model in app["models"]}
        sections = {title: [models.pop(name) for name in names if name in models] for title, names in SECTIONS.items()}
        sections["Operations"] += models.values()
        return [
            {"name": title, "app_label": title.lower(), "app_url": listed[0]["admin_url"], "models": listed}
            for title, listed in sections.items()
            if listed
        ]


def _model_admin(request: HttpRequest) -> Any:
    return request.resolver_match and getattr(request.resolver_match.func, "model_admin", None)


def _selects_a_bad_id(request: HttpRequest) -> bool:
    """Django puts the ids that an action is sent into a query unchecked."""
    if page := _model_admin(request):
        try:
            for chosen in request.POST.getlist(ACTION_CHECKBOX_NAME):
                page.opts.pk.to_python(chosen)
        except ValidationError:
            return True
    return False
