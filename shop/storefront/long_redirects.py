"""NGINX has 4 KB for a response's headers, and answers 502 to more. A redirect may repeat a long link's query."""

from urllib.parse import parse_qsl, urlencode

from django.http import HttpRequest, HttpResponse

from shop.infra.views import View

LONGEST = 2500
# What the storefront's pages read. The rest, such as a campaign's `utm_…`, can go.
NEEDED = {"next", "sku", "offer", "units", "key", "code", "page"}


def shorten_redirects(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        target = response.get("Location", "")
        # Not in the admin, where a list that has lost its filter is another list.
        if len(target) > LONGEST and target.startswith("/") and not target.startswith("/admin/"):
            choices = (_with_only(target, NEEDED), _with_only(target, {"next"}))
            response["Location"] = next((each for each in choices if len(each) <= LONGEST), "/")
        return response

    return middleware


def _with_only(url: str, names: set[str], *, depth: int = 2) -> str:
    """The same goes for the address that it leads on to."""
    path, _, query = url.partition("?")
    kept = [
        (name, _with_only(value, names, depth=depth - 1) if name == "next" else value)
        for name, value in parse_qsl(query)
        if name in names and (depth or name != "next")
    ]
    return f"{path}?{urlencode(kept, safe='/')}" if kept else path
