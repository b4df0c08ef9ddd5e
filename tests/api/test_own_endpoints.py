"""An endpoint that a user adds can be written in django-ninja's usual ways, or Django's, and is safe by default."""

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404, JsonResponse
from django.test import Client
from django.urls import include, path
from ninja import NinjaAPI
from ninja.errors import HttpError

from shop.accounts.models import User
from shop.api import urls
from tests.support.api import Shopper, problem

ERRORS = {"missing": Http404(), "denied": PermissionDenied(), "gone": HttpError(410, "It went."), "bug": KeyError()}
api = NinjaAPI(urls_namespace="own", auth=urls.api.auth)
api._exception_handlers = urls.api._exception_handlers
pytestmark = pytest.mark.urls(__name__)


@api.get("/raise/{name}", auth=None)
def fail(request, name: str):
    raise ERRORS[name]


@api.post("/usual")
def usual(request):
    return request.user.pk


@api.post("/later")
async def later(request):
    return request.user.pk


@api.post("/open", auth=None)
def for_anyone(request):
    return request.user.pk


def plain(request):
    return JsonResponse(request.user.pk, safe=False)


urlpatterns = [
    path("api/v1/own/plain", plain),
    path("api/v1/own/", api.urls),
    path("accounts/", include("shop.accounts.urls")),
]
ROUTES = ["usual", "later", "open", "plain"]


@pytest.mark.parametrize(
    ("name", "status", "code"),
    [("missing", 404, "not_found"), ("denied", 403, "forbidden"), ("gone", 410, "gone"), ("bug", 500, "server_error")],
)
def test_an_error_is_a_problem_document_with_its_own_status(client, name, status, code):
    assert problem(client.get(f"/api/v1/own/raise/{name}")) == (status, code)


@pytest.mark.parametrize("route", ROUTES)
def test_a_token_gives_a_real_user_needs_no_csrf_token_and_sets_no_cookie(shopper, route):
    shopper.force_login(Shopper().user)  # Someone else's cookie, which must not count.
    response = shopper.post(f"/api/v1/own/{route}")
    assert (response.json(), list(response.cookies)) == (shopper.user.pk, [])


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("change", [{"password": "new"}, {"is_active": False}], ids=str)
def test_a_revoked_session_is_nobody(shopper, route, change):
    User.objects.update(**change)
    response = shopper.post(f"/api/v1/own/{route}")
    assert response.json() is None if route in {"open", "plain"} else problem(response) == (401, "not_signed_in")


@pytest.mark.parametrize("route", ROUTES)
def test_a_cookie_needs_its_csrf_token(shopper, route):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(shopper.user)
    browser.cookies["csrftoken"] = token = "t" * 32
    assert problem(browser.post(f"/api/v1/own/{route}")) == (403, "csrf_failed")
    assert browser.post(f"/api/v1/own/{route}", headers={"X-CSRFToken": token}).json() == shopper.user.pk
