"""docs/api.md has the API's routes, limits and errors."""

import ast
import re
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest
from django.conf import settings
from django.utils.module_loading import import_string

from shop.api.problems import LARGEST_BODY
from shop.api.urls import api
from shop.infra.refusals import Refusal
from shop.orders.addresses import AddressForm
from tests.manual.pages import code, page, text

PAGE = page("docs/api.md")


@pytest.fixture(scope="module")
def document():
    return api.get_openapi_schema(path_prefix="/")


def imported_by(name):
    """The project's modules that this one names in its imports."""
    module = sys.modules[name]
    for node in ast.parse(Path(module.__file__).read_text()).body:
        if isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), module.__package__)
            yield from (parent, *(f"{parent}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def refusals_of_the_api():
    """Those of every module that the routes import, however indirectly. Not the pages' or the webhook's."""
    reached, waiting = set(), ["shop.api.urls", "shop.accounts.second_factor"]
    waiting += [import_string(rule).__module__ for rule in settings.BUYING_RULES]
    while waiting:
        name = waiting.pop()
        if name.startswith("shop.") and name in sys.modules and name not in reached:
            reached.add(name)
            waiting += imported_by(name)
    kinds = [Refusal]
    for kind in kinds:
        kinds += kind.__subclasses__()
    return {(kind.status, kind.code) for kind in kinds[1:] if kind.__module__ in reached}


def test_the_routes_are_the_operations_of_the_openapi_document(document):
    operations = [f"{method.upper()} {path}" for path, methods in document["paths"].items() for method in methods]
    assert sorted(text(row["request"]).split("?")[0] for row in PAGE.rows("request")) == sorted(operations)


def test_the_errors_are_the_refusals_that_the_api_can_give():
    listed = {(int(text(row["status"])), name) for row in PAGE.rows("status") for name in code(row["code"])}
    assert listed == refusals_of_the_api()


def test_the_limits_are_those_that_requests_are_checked_against(document):
    fields = {name: schema.get("properties") for name, schema in document["components"]["schemas"].items()}
    parameters = {
        parameter["name"]: parameter["schema"]
        for methods in document["paths"].values()
        for operation in methods.values()
        for parameter in operation["parameters"]
    }

    def bounds(schema):
        return sorted(value for key, value in schema.items() if key.startswith(("min", "max")))

    def longest(*parts):
        """One number, if the schema and the form agree."""
        in_the_form = {AddressForm.base_fields[part].max_length for part in parts}
        return list(in_the_form.union(*(bounds(fields["AddressIn"][part]) for part in parts)))

    listed = {
        text(row["what"]): [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text(row["limit"]))]
        for row in PAGE.rows("what")
    }
    assert listed == {
        "lines in an order": bounds(fields["OrderIn"]["lines"]),
        "SKU": bounds(fields["LineIn"]["sku"]),
        "quantity of a line": bounds(fields["LineIn"]["quantity"]),
        "Idempotency-Key": bounds(parameters["Idempotency-Key"]),
        "name, line1, line2": longest("name", "line1", "line2"),
        "city, region": longest("city", "region"),
        "phone": bounds(fields["AddressIn"]["phone"]),
        "discount_code": bounds(fields["PaymentIn"]["discount_code"]["anyOf"][0]),
        "postal_code": longest("postal_code"),
        "limit": bounds(parameters["limit"]),
        "offset": bounds(parameters["offset"]),
        "body": [LARGEST_BODY],
    }
