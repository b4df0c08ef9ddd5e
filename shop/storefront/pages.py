"""Terms, privacy, returns and contact."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from shop.pages.models import Kind, PageVersion

from .sharing import shared_page


@require_safe
def page(request: HttpRequest, kind: str, version: int | None = None) -> HttpResponse:
    versions = PageVersion.objects.filter(kind=kind) if kind in Kind else PageVersion.objects.none()
    newest = versions.last()
    shown = newest if version is None else versions.filter(pk=version).first()
    if shown is None:
        raise Http404
    return shared_page(request, "storefront/page.html", {"shown": shown, "is_old": shown != newest}, timezone.now())
