"""The brand's colours as a stylesheet, since a page may have no inline style, and the default logo in them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from shop.infra.brand import Brand


@require_safe
@cache_control(public=True, max_age=60)
def brand_file(request: HttpRequest, template: str, content_type: str) -> HttpResponse:
    return render(request, template, {"brand": Brand.current()}, content_type=content_type)


@require_safe
@cache_control(public=True, max_age=3600)
def favicon(request: HttpRequest) -> HttpResponse:
    """Browsers ask for this beside anything that names no icon of its own, such as JSON."""
    return redirect(Brand.current().logo_url)
