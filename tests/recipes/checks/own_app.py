import hashlib
import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from warranty.models import Registration

from shop.accounts.models import User
from tests.support.api import Shopper, problem
from tests.support.databases import database_url
from tests.support.patience import wait_until
from tests.support.processes import running


@pytest.fixture
def buyer(transactional_db, client):
    client.force_login(User.objects.create_user("buyer@example.com"))
    form = {"serial": "K-1", "receipt": SimpleUploadedFile("receipt.txt", b"Paid")}
    assert client.post("/warranty/", form).status_code == 302
    return client


def receipt_on(page):
    return Client().get(html.unescape(re.search(r'href="(/files/[^"]+)"', page.text)[1])).getvalue()


def test_the_buyer_and_the_admin_get_the_receipt(buyer):
    assert receipt_on(buyer.get("/warranty/")) == b"Paid"
    assert buyer.get("/admin/warranty/registration/").status_code == 302
    buyer.force_login(User.objects.create_superuser("owner@example.com", "a long password"))
    assert "/admin/warranty/registration/" in buyer.get("/admin/").text
    assert receipt_on(buyer.get("/admin/warranty/registration/")) == b"Paid"


def test_the_route_has_the_apis_sign_in_and_docs(buyer):
    assert problem(Client().get("/api/v1/warranty/registrations")) == (401, "not_signed_in")
    assert Shopper().get("/api/v1/warranty/registrations").json() == []
    assert "/api/v1/warranty/registrations" in buyer.get("/api/v1/openapi.json").json()["paths"]


def test_the_worker_for_tasks_finds_the_task_and_runs_it(buyer, settings, tmp_path):
    worker = ["--app=config.celery", "worker", "--exclude-queues=pulse", "--without-mingle", "--concurrency=1"]
    with running(tmp_path / "log", "celery", *worker, DATABASE_URL=database_url(settings.DATABASES["default"]["NAME"])):
        wait_until(Registration.objects.filter(fingerprint=hashlib.sha256(b"Paid").hexdigest()).exists)


def test_top_level_templates_and_static_files_are_found_and_win(buyer):
    assert "Ours" in buyer.get("/warranty/").text
    assert buyer.get("/static/storefront/frame.css").getvalue() == b"/* Ours */"
    assert buyer.get("/static/new.txt").getvalue() == b"New"
    assert buyer.get("/static/storefront/parts.css").status_code == 200
