from django.http import HttpRequest

from shop.infra.error_pages import BeforeView

from .enforcing import enforce_limits


class RateLimits(BeforeView):
    def check(self, request: HttpRequest, view_name: str) -> None:
        enforce_limits(request, view_name)
