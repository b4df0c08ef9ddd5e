"""A session in one worker's memory is unknown to the others, and one kept-alive connection hides that."""

from collections.abc import Callable

import requests

from deploy.local.ports import HOST
from deploy.local.redis_alone import temporary_redis
from loadtests.lab.children import gunicorn

WORKERS, TIMES = 4, 200
ROW = "{:<13}{:<18}{:>12}{:>15}"


def run() -> bool:
    print(f"Sign in and ask who you are, {TIMES} times over {WORKERS} workers.\n")
    print(ROW.format("sessions in", "connection", "remembered", "other worker"))
    results = {}
    with temporary_redis() as stack:
        for store, url in {"memory": "", "Redis": f"redis://{HOST}:{stack.port('redis')}"}.items():
            with gunicorn("loadtests.lab.sessions.site", workers=WORKERS, SESSIONS_URL=url) as port:
                for connection, get in {
                    "new each time": requests.get,
                    "one, kept open": requests.Session().get,
                }.items():
                    remembered, moved = _visit(get, f"http://{HOST}:{port}")
                    results[store, connection] = remembered
                    print(ROW.format(store, connection, f"{remembered} of {TIMES}", moved), flush=True)
    return results.pop(("memory", "new each time")) < TIMES and set(results.values()) == {TIMES}


def _visit(get: Callable[..., requests.Response], site: str) -> tuple[int, int]:
    """How often the name was remembered, and how often another worker was asked than the one that signed us in."""
    remembered = moved = 0
    for name in (f"visitor-{number}" for number in range(TIMES)):
        signed_in = get(f"{site}/sign-in/{name}", timeout=10)
        worker, answer = get(site, cookies=signed_in.cookies, timeout=10).text.split()
        remembered += answer == name
        moved += worker != signed_in.text
    return remembered, moved
