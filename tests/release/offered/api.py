"""The API's operations with what they take and give, and its error codes."""

from django.urls import get_resolver

from shop.api.urls import api
from shop.infra.refusals import Refusal
from tests.release.promises import needs_only


def facts():
    document = api.get_openapi_schema()
    schemas = document["components"]["schemas"]
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield from _operation(f"{method.upper()} {path}", operation, schemas)
    yield from (f"an error gives {field}" for field, _ in _fields(schemas["Problem"], schemas))

    assert get_resolver().url_patterns  # Loads every view, and with it every refusal.
    for refusal in _descendants(Refusal):
        if refusal.__module__.startswith("shop.") and not refusal.__module__.startswith("shop.storefront."):
            yield f"error {refusal.status} {refusal.code}"


def _operation(name, operation, schemas):
    inputs = {f"{each['in']}:{each['name']}": each["required"] for each in operation["parameters"]}
    for content in operation.get("requestBody", {}).get("content", {}).values():
        inputs |= dict(_fields(content["schema"], schemas))
    yield from (f"{name} takes {field}" for field in inputs)
    yield needs_only(name, [field for field, required in inputs.items() if required])

    for status, response in operation["responses"].items():
        if str(status).startswith("2"):
            yield f"{name} answers {status}"
            for content in response.get("content", {}).values():
                yield from (f"{name} gives {field}" for field, _ in _fields(content["schema"], schemas))


def _fields(schema, schemas, prefix="", is_required=True):
    """Each as a dotted path, with whether it must be there."""
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    for inner in [*schema.get("anyOf", []), *schema.get("allOf", []), *filter(None, [schema.get("items")])]:
        yield from _fields(inner, schemas, prefix, is_required)
    for name, inner in schema.get("properties", {}).items():
        required = is_required and name in schema.get("required", [])
        yield prefix + name, required
        yield from _fields(inner, schemas, f"{prefix}{name}.", required)


def _descendants(cls):
    for child in cls.__subclasses__():
        yield child
        yield from _descendants(child)
