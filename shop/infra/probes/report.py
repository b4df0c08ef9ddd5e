"""`/health/`: every part that the shop depends on, for staff and monitors. Nothing should be restarted by it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.views import redirect_to_login
from django.db import connections
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from health_check.base import HealthCheck, HealthCheckResult

from shop.infra.jobs.health import Jobs, Workers
from shop.infra.probes.readiness import Database, Migrations
from shop.infra.views import is_monitor

from .servers import Redis, Storage

CHECKS: dict[str, HealthCheck] = {
    "postgres": Database(),
    "migrations": Migrations(),
    **{f"redis_{role}": Redis(f"REDIS_{role.upper()}_URL") for role in ("state", "lock", "cache", "broker")},
    "storage": Storage(),
    "workers": Workers(),
    "jobs": Jobs(),
}


def has_monitor_token(request: HttpRequest) -> bool:
    return is_monitor(request.headers.get("Authorization", ""))


@never_cache
def report_for_staff(request: HttpRequest) -> HttpResponse:
    """A monitor with the right token never gets here: the first middleware answers it, with no need of a session."""
    if request.user.is_staff:
        return report(request)
    if _wants_a_page(request):
        return redirect_to_login(request.path, "admin:login")
    refusal = "Sign in as staff, or send MONITOR_TOKEN as a bearer token.\n"
    return HttpResponse(refusal, status=401, content_type="text/plain", headers={"WWW-Authenticate": "Bearer"})


@never_cache
def report(request: HttpRequest) -> HttpResponse:
    connections.close_all()  # The checks need this thread's place in the pool.
    results = dict(zip(CHECKS, asyncio.run(_run_checks()), strict=True))
    found = {name: str(result.error.message) if result.error else "ok" for name, result in results.items()}
    healthy = not any(result.error for result in results.values())
    status = 200 if healthy else 503
    if _wants_a_page(request):
        return HttpResponse(render_to_string("probes/report.html", {"healthy": healthy, "found": found}), status=status)
    return JsonResponse({"healthy": healthy, "checks": found}, status=status)


async def _run_checks() -> list[HealthCheckResult]:
    """Side by side. django-health-check gives each about 5 s, and nothing here waits for one that overstays."""
    threads = ThreadPoolExecutor(len(CHECKS), "health")
    try:
        return await asyncio.gather(*(check.get_result(threads) for check in CHECKS.values()))
    finally:
        threads.shutdown(wait=False)


def _wants_a_page(request: HttpRequest) -> bool:
    return "text/html" in request.headers.get("Accept", "")
