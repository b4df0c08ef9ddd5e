"""An endpoint that a user adds can be written in django-ninja's usual ways."""

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.urls import path
from ninja import NinjaAPI
from ninja.errors import HttpError

from shop.api import urls

ERRORS = {"missing": Http404(), "denied": PermissionDenied(), "gone": HttpError(410, "It went."), "bug": KeyError()}
api = NinjaAPI(urls_namespace="own")
api._exception_handlers = urls.api._exception_handlers
pytestmark = pytest.mark.urls(__name__)


@api.get("/raise/{name}")
def fail(request, name: str):
    raise ERRORS[name]


@api.get("/later/{number}")
async def later(request, number: int):
    return number


urlpatterns = [path("api/v1/own/", api.urls)]


@pytest.mark.parametrize(
    ("name", "status", "code"),
    [("missing", 404, "not_found"), ("denied", 403, "forbidden"), ("gone", 410, "gone"), ("bug", 500, "server_error")],
)
def test_an_error_is_a_problem_document_with_its_own_status(client, name, status, code):
    response = client.get(f"/api/v1/own/raise/{name}")
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response["Content-Type"] == "application/problem+json"


def test_it_may_be_asynchronous(client):
    assert client.get("/api/v1/own/later/7").json() == 7
