from django.http import HttpRequest, HttpResponse
from redis import RedisError

from shop.infra.error_pages import BeforeView, response_for
from shop.infra.refusals import RateLimited

from .allowances import spend, take_unspent
from .enforcing import enforce_limits


class RateLimits(BeforeView):
    def check(self, request: HttpRequest, view_name: str) -> None:
        enforce_limits(request, view_name)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """A request counts even if it was refused before its view could count it."""
        unspent = take_unspent()
        try:
            spend(unspent if response.status_code < 500 else {})
        except (RateLimited, RedisError) as error:
            return response_for(request, error) or response
        return response
