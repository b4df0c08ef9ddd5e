"""Tests that test_removing_the_shop.py runs inside the copy, once the shop has gone."""

from datetime import timedelta
from importlib.util import find_spec

import pytest
from django.contrib import admin
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse

from shop.accounts.models import User
from shop.infra.jobs import job
from shop.infra.jobs.running import run_due_jobs
from shop.infra.locks import Lock, store
from shop.infra.storage import media
from tests.support.patience import soon
from tests.support.people import code_for

pytestmark = pytest.mark.django_db(transaction=True)

EMAIL, PASSWORD = "new@example.com", "a long password"


def test_the_shop_cannot_be_imported():
    assert [name for name in ("shop.orders", "shop.storefront", "loadtests") if find_spec(name)] == []


def test_someone_signs_up_confirms_their_address_and_signs_in_again(client):
    assert 'name="password1"' in client.get("/accounts/signup/").text
    client.post("/accounts/signup/", {"email": EMAIL, "password1": PASSWORD})
    client.post("/accounts/confirm-email/", {"code": code_for(EMAIL)})
    assert User.objects.get().emailaddress_set.get().verified

    browser = Client()
    page = browser.get("/", follow=True)
    assert 'name="login"' in page.text
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert EMAIL in browser.post("/accounts/login/", {"login": EMAIL, "password": PASSWORD}, follow=True).text


def test_the_admin_has_people_jobs_and_the_outbox(client):
    client.force_login(owner := User.objects.create_superuser(EMAIL, PASSWORD))
    models = [model._meta for model in admin.site._registry]
    assert {each.model_name for each in models} >= {"user", "group", "jobrun", "outboxmessage"}
    paths = [reverse(f"admin:{each.app_label}_{each.model_name}_changelist") for each in models]
    paths += ["/admin/", "/admin/accounts/user/add/", f"/admin/accounts/user/{owner.pk}/change/"]
    assert {path: client.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)


def test_errors_are_pages_or_problem_documents(client):
    assert "<h1>We cannot find that page</h1>" in client.get("/sales/midnight/").text
    assert "The form was too old" in Client(enforce_csrf_checks=True).post("/accounts/login/").text
    assert client.get("/api/v1/orders").json()["code"] == "not_found"
    assert client.get("/api/v1/openapi.json").json()["paths"] == {}


def test_a_scheduled_job_runs():
    @job(every=timedelta(seconds=1))
    def welcome(run):
        User.objects.get_or_create(email=EMAIL)

    soon(lambda: run_due_jobs() or User.objects.exists())


def test_a_lock_is_held_and_let_go():
    with Lock("the-foundation"):
        assert store.holder("the-foundation")
    assert not store.holder("the-foundation")


def test_web_and_live_nodes_load_and_the_probes_answer(client):
    import config.asgi
    import config.wsgi

    assert callable(config.asgi.application)
    assert [client.get(path).text for path in ("/livez", "/readyz")] == ["ok\n"] * 2


def test_an_upload_is_in_s3(client):
    media().ensure_bucket()
    name = media().save("foundation.txt", ContentFile(b"hello"))
    assert client.get(media().url(name)).getvalue() == b"hello"
    media().delete(name)
