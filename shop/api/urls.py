from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.openapi.docs import Swagger

from shop.accounts.urls import api_urlpatterns
from shop.infra.problems import MEDIA_TYPE, problem
from shop.infra.refusals import NotFound

from . import access, entries, orders, payments, problems, queue, sales, staff
from .auth import SessionCookie, SessionToken

DESCRIPTION = """
Amounts are integers of the currency's smallest unit. Errors are `application/problem+json` with a stable `code`.

Sign in with [the shop's own page](/accounts/login/), or POST `{"email", "password"}` to `/api/auth/app/v1/auth/login`
and send the reply's `meta.session_token` as `X-Session-Token`.
"""


class Api(NinjaAPI):
    def get_openapi_schema(self, *args: Any, **kwargs: Any) -> Any:
        """Any operation may answer with a problem, whose media type django-ninja has no way to declare."""
        document = super().get_openapi_schema(*args, **kwargs)
        document["components"]["schemas"]["Problem"] = problems.Problem.model_json_schema()
        content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for operations in document["paths"].values():
            for operation in operations.values():
                operation["responses"]["default"] = {"description": "A refusal", "content": content}
        return document


api = Api(
    title=f"{settings.SHOP_NAME} API",
    version="1",
    description=DESCRIPTION,
    auth=[SessionToken(), SessionCookie()],
    docs=Swagger(settings={"validatorUrl": None}),  # Its default is another site.
    urls_namespace="api",
)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, problems.handle)  # type: ignore[arg-type]
for module in (orders, queue, sales, payments, entries, access, staff):  # Routes are tried in turn: the busiest first.
    api.add_router("", module.router)


@csrf_exempt
def no_phones(request: HttpRequest) -> HttpResponse:
    """allauth has this route even where accounts have no phone number, and its view then fails."""
    return problem(NotFound())


urlpatterns = [
    path("v1/", api.urls),
    path("auth/app/v1/account/phone", no_phones),
    path("auth/app/v1/auth/", include(api_urlpatterns)),
    path("auth/", include("allauth.headless.urls")),
]
