"""`/livez` and `/readyz`, for whatever restarts a node or sends it traffic."""

import asyncio
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from health_check.base import HealthCheck
from health_check.checks import Database

type View = Callable[[HttpRequest], HttpResponse]

# Liveness asks nothing of other servers: restarting a node does not bring a database back.
PROBES: dict[str, list[HealthCheck]] = {"/livez": [], "/readyz": [Database()]}


def answer_probes(get_response: View) -> View:
    """The first middleware, since a probe calls a node by its address, which is no allowed host."""

    def middleware(request: HttpRequest) -> HttpResponse:
        checks = PROBES.get(request.path_info)
        if checks is None:
            return get_response(request)
        failed = [type(check).__name__ for check in checks if asyncio.run(check.get_result()).error]
        return HttpResponse(
            f"failing: {', '.join(failed)}\n" if failed else "ok\n",
            status=503 if failed else 200,
            content_type="text/plain",
            headers={"Cache-Control": "no-store"},
        )

    return middleware
