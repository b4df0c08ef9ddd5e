"""Run as a process of its own, with the URLs under test: use Redis in each of its roles."""

import django
from django.core.cache import cache

from config.celery import app
from shop.infra.locks import Lock
from shop.infra.sessions import SessionStore
from tests.support.patience import wait_until

if __name__ == "__main__":
    django.setup()
    cache.set("page", "cached")
    session = SessionStore()
    session["shopper"] = "remembered"
    session.save()
    with Lock("every-role") as lock:
        print(cache.get("page"), SessionStore(session.session_key)["shopper"], lock.owned())
    app.send_task("celery.accumulate")
    wait_until(
        lambda: any(worker["total"] for worker in (app.control.inspect(limit=1).stats() or {}).values()), seconds=60
    )
