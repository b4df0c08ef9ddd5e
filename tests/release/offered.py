"""What the code offers today, as lines of text with one fact each. `KINDS` has a function for each file."""

import ast
import hashlib
import re
from importlib import import_module

from django.urls import get_resolver

from config.env import ROOT
from shop.api.urls import api
from shop.infra.jobs.registry import JOBS
from shop.infra.outbox.messages import HANDLERS
from shop.infra.refusals import Refusal

from .promises import needs_only


def public_names():
    section = (ROOT / "docs/upgrading.md").read_text().split("\n## Public names\n")[1].split("\n## ")[0]
    rows = re.findall(r"(?m)^\| `([\w.]+)` \|([^|]+)\|", section)
    return {module: re.findall(r"`(\w+)`", names) for module, names in rows}


def python_names():
    for module, names in public_names().items():
        yield from (f"{module}.{name}" for name in names if hasattr(import_module(module), name))


def handlers():
    """Stored messages call outbox handlers by name, and stored runs call jobs."""
    yield from (f"handler {name}" for name, function in HANDLERS.items() if function.__module__.startswith("shop."))
    yield from (f"job {name}" for name, job in JOBS.items() if job.function.__module__.startswith("shop."))


def migrations():
    for file in ROOT.glob("shop/**/migrations/[0-9]*.py"):
        yield f"{file.relative_to(ROOT)} {checksum(file.read_text())}"


def checksum(source):
    """Layout, quotes, comments and imports do not count, so a formatter may have its way."""
    statements = [each for each in ast.parse(source).body if not isinstance(each, ast.Import | ast.ImportFrom)]
    return hashlib.sha256(ascii(_plain(statements)).encode()).hexdigest()[:16]


def _plain(node):
    # Not `ast.dump`, whose text changes with Python's version. Fields that a version adds are empty in older code.
    if isinstance(node, ast.AST):
        fields = {name: _plain(value) for name, value in ast.iter_fields(node) if value not in (None, [])}
        return type(node).__name__, sorted(fields.items())
    return [_plain(each) for each in node] if isinstance(node, list) else node


def operations():
    """The API's, with what they take and give, and its error codes."""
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


KINDS = {"api": operations, "handlers": handlers, "migrations": migrations, "python": python_names}
