"""Which language a page is in, and the switch."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from shop.accounts.models import User

# A cached page's request has no headers, so NGINX chooses the language and passes it in the query.
FROM_THE_EDGE = "language"


def is_chosen_by_the_edge(request: HttpRequest) -> bool:
    return FROM_THE_EDGE in request.GET and "HTTP_X_LANE" in request.META


def language_of(request: HttpRequest) -> str:
    chosen = request.GET.get(FROM_THE_EDGE, "")
    return chosen if chosen in dict(settings.LANGUAGES) else translation.get_language_from_request(request)


def mail_in_this_language(customer: User) -> None:
    """For a step that leads to mail later, when there is no page to take the language from."""
    if customer.language != (language := translation.get_language()):
        customer.language = str(language)
        customer.save(update_fields=["language"])


@never_cache
@require_safe
def switch(request: HttpRequest, code: str) -> HttpResponse:
    """A link and not a form, because a cached page has no CSRF token."""
    if code not in dict(settings.LANGUAGES):
        raise Http404
    back = request.GET.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    response = HttpResponseRedirect(back if is_ours else "/")
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        code,
        max_age=settings.LANGUAGE_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        samesite="Lax",
    )
    return response
