"""NGINX has 4 KB for a response's headers, and answers 502 to more. A redirect may repeat a long link's query."""

from urllib.parse import parse_qsl, urlencode

from django.http import HttpRequest, HttpResponse

from shop.infra.views import View

LONGEST = 2500
ROOM_FOR_HEADERS = 3600  # The rest is for the status line, and for what outer middleware and Gunicorn add.
# What the storefront's pages read. The rest, such as a campaign's `utm_…`, can go.
NEEDED = {"next", "sku", "offer", "units", "key", "code", "page"}


def shorten_redirects(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if target := response.get("Location"):
            # A list in the admin that has lost its filter is another list, so it keeps all that fits.
            in_admin = target.startswith("/admin/")
            room = ROOM_FOR_HEADERS - _size_of_headers(response) + len(target)
            longest = min(room, LONGEST) if target.startswith("/") and not in_admin else room
            if len(target) > longest:
                choices = (_with_only(target, NEEDED), _with_only(target, {"next"}), "/admin/" if in_admin else "/")
                response["Location"] = next((each for each in choices if len(each) <= longest), "/")
        return response

    return middleware


def _size_of_headers(response: HttpResponse) -> int:
    return len(response.serialize_headers()) + len(response.cookies.output())


def _with_only(url: str, names: set[str], *, depth: int = 2) -> str:
    """The same goes for the address that it leads on to."""
    path, _, query = url.partition("?")
    kept = [
        (name, _with_only(value, names, depth=depth - 1) if name == "next" else value)
        for name, value in parse_qsl(query)
        if name in names and (depth or name != "next")
    ]
    return f"{path}?{urlencode(kept, safe='/')}" if kept else path
