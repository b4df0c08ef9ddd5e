"""Everything that takes input: each route, each form on its page, each API operation and each admin list."""

import json
import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from unittest.mock import patch
from urllib.parse import parse_qsl, urljoin

from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.http import QueryDict
from django.urls import get_resolver, resolve, reverse

from shop.warehouse.keys import issue
from shop.warehouse.models import ApiKey
from tests.support.routes import routes_in

from .access import VISITORS, Row, anyone
from .odd_values import LOOKUPS
from .sending import FORM, JSON, MULTIPART, Request, send
from .snapshots import take_snapshot

PLACEHOLDER = r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>|\{(\w+)\}"


@dataclass
class Target:
    request: Request  # As near as is known to one that works.
    address: str  # With its `{names}`.
    in_query: set = field(default_factory=set)
    in_body: set = field(default_factory=set)  # In JSON, a dotted path.
    choices: list = field(default_factory=list)  # (name, value) of each button and option.
    files: set = field(default_factory=set)


class _Forms(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found, self.form, self.open = [], None, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        name, value, kind = has.get("name"), has.get("value") or "", has.get("type")
        if tag == "form":
            request = Request((has.get("method") or "get").upper(), "")
            self.form = Target(request, has.get("action") or "")
            self.found.append(self.form)
        elif not self.form or "__prefix__" in (name or "") or name == "csrfmiddlewaretoken":
            return
        elif tag == "option" and self.open:
            self.form.choices.append((self.open, value))
            if "selected" in has:
                self.form.request.fields[self.open] = value
        elif name and tag in {"input", "button", "select", "textarea"}:
            self.form.in_body.add(name)
            self.open = name if tag in {"select", "textarea"} else None
            if kind == "file":
                self.form.files.add(name)
            elif tag == "button" or kind == "submit" or (kind in {"checkbox", "radio"} and "checked" not in has):
                self.form.choices.append((name, value or "on"))
            elif tag == "input":
                self.form.request.fields[name] = value or ("on" if kind == "checkbox" else "")

    def handle_data(self, data):
        if self.open and self.lasttag == "textarea":
            self.form.request.fields[self.open] = data.strip()

    def handle_endtag(self, tag):
        if tag in {"select", "textarea"}:
            self.open = None
        elif tag == "form":
            self.form = None


@contextmanager
def names_read():
    """The names that the shop looks for in a query or a form, whether or not any page shows them."""
    names = set()

    def noting(method):
        return lambda self, name, *rest, **more: names.add(name) or method(self, name, *rest, **more)

    methods = {name: noting(getattr(QueryDict, name)) for name in ("__getitem__", "__contains__", "getlist")}
    with patch.multiple(QueryDict, **methods):
        yield names


def rows_for_other_routes(scene, rows):
    """For each route of the URL map that has no row yet, with the scene's things where it has their names."""
    known = {resolve(scene.fill(row.address).partition("?")[0]).route for row in rows}
    for route in routes_in(get_resolver().url_patterns):
        if route.pattern not in known:
            address = re.sub(PLACEHOLDER, lambda found: _named(scene, found), route.pattern.removesuffix("$"))
            yield Row(f"/{address}", anyone(200), anyone(200))


def _named(scene, found):
    name = found[found.lastindex]
    return f"{{{name}}}" if name in scene.names else "{paid}" if name == "order_id" else "1"


def _most_welcome(answers):
    """Whoever gets furthest."""
    people = ["buyer", "stranger", "owner", *VISITORS]
    return max(people, key=lambda name: ("writes" in str(answers[name]), answers[name] == 200, answers[name] == 302))


def pages(scene, rows):
    """Each row's GET and POST, and the forms on its page. One that several rows show is taken once."""
    with names_read() as read:
        found = [target for row in rows for target in _targets_of(scene, row, read)]
    return list({(repr(each.request), *sorted(each.in_query)): each for each in found}.values())


def _targets_of(scene, row, read):
    path, _, query = scene.fill(row.address).partition("?")
    is_api, shown = path.startswith("/api/"), []
    for method, answers in {"GET": row.get, "POST": row.post}.items():
        if set(answers.values()) == {405}:
            continue
        visitor = _most_welcome(answers)
        fields = scene.filled_form(row.form, visitor) if method == "POST" else {}
        if method == "POST" and row.edits:
            fields = max((form.request.fields for form in shown), key=len) | fields
        request = Request(method, path, visitor, query, fields, JSON if is_api else FORM)
        read.clear()
        answer = send(scene, request)
        names = read - {"csrfmiddlewaretoken"}
        in_body = set(_paths_in(fields)) if is_api else names | set(fields)
        yield Target(request, row.address, names | set(dict(parse_qsl(query))), in_body if method == "POST" else set())
        if method == "GET" and answer.header("Content-Type").startswith("text/html"):
            shown = _Forms(answer.text).found
            yield from (_sent_from(request, form, row) for form in shown if not form.address.endswith("/logout/"))


def _sent_from(page, form, row):
    path, _, query = urljoin(f"{page.path}?{page.query}", form.address).partition("#")[0].partition("?")
    request = replace(form.request, path=path, query=query, visitor=page.visitor)
    if request.method == "GET":
        return Target(request, path, in_query=form.in_body)
    request.content_type = MULTIPART if form.files else FORM
    if path == page.path:  # What a person would have typed.
        request.fields |= {name: value for name, value in (row.form or {}).items() if "{" not in str(value)}
    return replace(form, request=request, address=path)


def _paths_in(value, prefix=""):
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, each in inside:
        yield f"{prefix}{name}"
        yield from _paths_in(each, f"{prefix}{name}.")


def api_operations(scene, rows):
    """Each with all that the OpenAPI document says that it takes, added to the request that its row has."""
    role = Group.objects.create(name="Everything")
    role.permissions.set(Permission.objects.filter(codename__endswith="_order"))
    key = {"Authorization": f"Bearer {issue(ApiKey(name='Tests', role=role))}"}
    scene.snapshot = take_snapshot()
    document = json.loads(send(scene, Request("GET", "/api/v1/openapi.json")).text)
    by_shape = {re.sub(PLACEHOLDER, "*", row.address): row for row in rows}
    for pattern, operations in document["paths"].items():
        row = by_shape.get(re.sub(PLACEHOLDER, "*", pattern))
        address = row.address if row else re.sub(PLACEHOLDER, lambda found: _named(scene, found), pattern)
        for method, operation in operations.items():
            fields = scene.filled_form(row and row.form, "buyer")
            request = Request(method.upper(), scene.fill(address), "buyer", "", fields, JSON, headers=key)
            body = operation.get("requestBody", {}).get("content", {}).get(JSON, {}).get("schema", {})
            in_query = {each["name"] for each in operation["parameters"] if each["in"] == "query"}
            yield Target(request, address, in_query, set(_described_in(body, document["components"]["schemas"])))


def _described_in(schema, schemas, prefix=""):
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    for each in (*schema.get("anyOf", ()), *schema.get("allOf", ())):
        yield from _described_in(each, schemas, prefix)
    for name, each in ({"0": schema["items"]} if "items" in schema else schema.get("properties", {})).items():
        yield prefix + name
        yield from _described_in(each, schemas, f"{prefix}{name}.")


def admin_lists(scene, rows):
    """Django filters by any of a model's fields, with any lookup, and not only by what the page offers."""
    for model in admin.site._registry:
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        page = send(scene, Request("GET", address)).text
        fields = {f"{each.name}__{lookup}".rstrip("_") for each in model._meta.fields for lookup in LOOKUPS}
        offered = {*re.findall(r"(?:\?|&amp;)(\w+)=", page), "q", "o", "p", "all", "_facets", "_to_field"}
        for path in {address, *(row.address for row in rows if row.address == f"{address}export/")}:
            yield from (Target(Request("GET", path), path, in_query=names) for names in (fields, offered))
