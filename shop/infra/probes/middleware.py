import asyncio

from django.http import HttpRequest, HttpResponse

from shop.infra.probes.readiness import needed_migrations, readiness
from shop.infra.views import View

from .report import has_monitor_token, report


def answer_probes(get_response: View) -> View:
    """The first middleware, since a probe calls a node by its address and over plain HTTP."""
    needed_migrations()

    def middleware(request: HttpRequest) -> HttpResponse:
        match request.path_info:
            case "/livez":  # It asks nothing of other servers: restarting a node does not bring a database back.
                return _plain(200, "ok")
            case "/readyz":
                return _plain(*asyncio.run(readiness()))
            case "/health/" if has_monitor_token(request):
                return report(request)
        return get_response(request)

    return middleware


def _plain(status: int, text: str) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "Content-Length": len(text) + 1}
    return HttpResponse(f"{text}\n", status=status, content_type="text/plain", headers=headers)
