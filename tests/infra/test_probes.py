import socket
from contextlib import contextmanager

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.functions import Now

from deploy.local.ports import HOST, free_port
from shop.accounts.models import User
from shop.infra.jobs.models import JobRun
from shop.infra.jobs.registry import JOBS
from shop.infra.probes import servers
from shop.infra.probes.readiness import missing_migrations, needed_migrations
from shop.infra.storage import media
from tests.support.api import Shopper  # shop-only
from tests.support.selling import make_sale  # shop-only

TOKEN = "a-token-for-the-monitor"
MONITOR = {"Authorization": f"Bearer {TOKEN}", "Host": "192.0.2.7:8000"}


@pytest.fixture
def working(transactional_db, settings):
    """As the jobs' rows are just after a pulse."""
    settings.MONITOR_TOKEN = TOKEN
    media().ensure_bucket()
    JobRun.objects.bulk_create(JobRun(job=name, scheduled_for=Now(), started_at=Now()) for name in JOBS)


def failing(response):
    return {name for name, state in response.json()["checks"].items() if state != "ok"}


@contextmanager
def server_that(fails):
    """A port. A process that is frozen still has its connections accepted, by the kernel."""
    with socket.create_server((HOST, 0)) as listener:
        yield listener.getsockname()[1] if fails == "hangs" else free_port()


def test_liveness_needs_no_database(client):
    assert client.get("/livez").status_code == 200  # Here, any query would be an error.


def test_probes_are_never_sent_to_https(client, transactional_db, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert [client.get(path).status_code for path in ("/livez", "/readyz", "/")] == [200, 200, 301]


def test_a_node_is_ready_with_newer_migrations_but_not_without_its_own(client, transactional_db):
    recorder, own = MigrationRecorder(connection), max(needed_migrations())
    recorder.record_applied("accounts", "9999_next_release")
    try:
        assert client.get("/readyz").status_code == 200
        recorder.record_unapplied(*own)
        response = client.get("/readyz")
        assert (response.status_code, response.text) == (503, "failing: Migrations\n")
    finally:
        recorder.record_unapplied(*own)
        recorder.record_applied(*own)
        recorder.record_unapplied("accounts", "9999_next_release")


def test_a_squashed_migration_counts_as_applied_if_its_parts_are(db, monkeypatch):
    monkeypatch.setitem(needed_migrations(), ("accounts", "squashed"), {("accounts", "0001_initial")})
    assert missing_migrations() == []
    monkeypatch.setitem(
        needed_migrations(), ("accounts", "squashed"), {("accounts", "0001_initial"), ("accounts", "later")}
    )
    assert missing_migrations() == ["accounts.squashed"]


def test_a_monitor_sees_every_part_and_stalled_jobs(client, working):
    healthy = client.get("/health/", headers=MONITOR)
    assert (healthy.status_code, healthy.json()["healthy"], failing(healthy)) == (200, True, set())
    assert {"postgres", "redis_state", "redis_cache", "redis_broker", "storage"} < healthy.json()["checks"].keys()

    JobRun.objects.all().delete()
    stalled = client.get("/health/", headers=MONITOR)
    assert (stalled.status_code, failing(stalled)) == (503, {"workers", "jobs"})
    assert client.get("/readyz").status_code == 200


@pytest.mark.parametrize(
    ("token", "offered"), [(TOKEN, ""), (TOKEN, "Bearer wrong"), (TOKEN, "Bearer é"), ("", "Bearer ")]
)
def test_the_report_is_closed_to_others(client, db, settings, token, offered):
    settings.MONITOR_TOKEN = token
    client.force_login(User.objects.create_user("customer@example.com"))
    assert client.get("/health/", headers={"Authorization": offered}).status_code == 401


@pytest.mark.parametrize(("option", "status"), [("secret_key", 403), ("bucket_name", 404)])
def test_the_report_finds_wrong_storage_settings(client, working, monkeypatch, option, status):
    monkeypatch.setattr(media(), option, "wrong")
    monkeypatch.setattr(servers, "_s3_client", servers._s3_client.__wrapped__)  # Not the one made with the right key.
    found = client.get("/health/", headers=MONITOR).json()["checks"]["storage"]
    assert found == f"S3 answered {status} for the bucket."


def test_staff_sign_in_and_get_a_page(client, working):
    assert client.get("/health/", headers={"Accept": "text/html"}).url == "/admin/login/?next=/health/"
    client.force_login(User.objects.create_user("staff@example.com", is_staff=True))
    assert "Every part is working" in client.get("/health/", headers={"Accept": "text/html"}).text


@pytest.mark.parametrize("fails", ["hangs", "refuses"])
def test_with_the_cache_and_the_broker_away_the_shop_sells_and_the_report_says_so(client, working, settings, fails):
    make_sale(stock=1)  # shop-only
    with server_that(fails) as port:
        settings.REDIS_TIMEOUT = 0.4
        settings.REDIS_CACHE_URL, settings.REDIS_BROKER_URL = (f"redis://{HOST}:{port}/{each}" for each in (1, 2))
        cache = settings.CACHES["default"] | {"LOCATION": [settings.REDIS_CACHE_URL]}
        settings.CACHES = settings.CACHES | {"default": cache}
        assert [client.get(path).status_code for path in ("/accounts/login/", "/readyz")] == [200] * 2
        assert [client.get(path).status_code for path in ("/", "/sales/drop/")] == [200] * 2  # shop-only
        assert Shopper().order().status_code == 201  # shop-only
        assert failing(client.get("/health/", headers=MONITOR)) == {"redis_cache", "redis_broker"}
