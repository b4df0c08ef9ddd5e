from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError

from shop.infra.error_pages import page_for
from shop.infra.refusals import RateLimited

from .enforcing import enforce_limits


class PageRateLimits(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        try:
            if not request.path_info.startswith("/api/"):
                enforce_limits(request, request.session)
        except (RateLimited, RedisError) as error:
            return page_for(request, error)
        return None
