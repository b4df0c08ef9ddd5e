"""No input gives a 500, or a 503 while nothing is down.

`--hypothesis-profile=explore` sends ten times as many, from a new seed. `--hypothesis-seed=N` repeats a run.
"""

import random
import re
import reprlib
from contextlib import suppress
from copy import deepcopy
from urllib.parse import parse_qsl, quote, urlencode

import pytest
from django.http import HttpResponse
from django.urls import path
from hypothesis import settings

from config import urls

from . import odd_values as odd
from .access import TABLE, VISITORS
from .sending import FORM, JSON, MULTIPART, fault_in
from .targets import admin_lists, api_operations, pages, rows_for_other_routes

pytestmark = pytest.mark.timeout(240 * settings.default.max_examples // 100)

ROWS = [row for rows in TABLE.values() for row in rows]
BRIEFLY = reprlib.Repr(maxstring=70, maxdict=12, maxother=70)


@pytest.fixture
def seed(pytestconfig):
    fresh = 0 if settings.default.derandomize else random.randrange(10**6)
    return pytestconfig.getoption("hypothesis_seed") or fresh


def some(dice, names):
    """Mostly one, so that the rest of the request gets it past the checks."""
    return dice.sample(sorted(names), min(len(names), dice.choice([1, 1, 1, 2, 8])))


def odd_query(dice, request, target, scene):
    changes = {name: dice.choice(odd.IN_A_FORM) for name in some(dice, target.in_query)}
    request.query = urlencode(dict(parse_qsl(request.query)) | changes)
    return changes


def odd_fields(dice, request, target, scene):
    changes = dict(dice.sample(target.choices, min(len(target.choices), dice.randrange(3))))
    values = odd.IN_A_FORM + 4 * odd.ONLY_IN_JSON if request.content_type == JSON else odd.IN_A_FORM
    for name in some(dice, target.in_body):
        changes[name] = dice.choice(odd.FILES if name in target.files else values)
    for name, value in changes.items():
        _put(request.fields, name.split(".") if request.content_type == JSON else [name], deepcopy(value))
    return changes


def _put(inside, steps, value):
    with suppress(TypeError, AttributeError, IndexError, ValueError):  # Another odd value has taken its parent's place.
        step = int(steps[0]) if isinstance(inside, list) else steps[0]
        if not steps[1:]:
            inside[step] = value
            return
        if isinstance(inside, dict):
            inside.setdefault(step, [{}] if steps[1] == "0" else {})
        _put(inside[step], steps[1:], value)


def odd_path(dice, request, target, scene):
    address = target.address.partition("?")[0]
    name, value = dice.choice(re.findall(r"\{(\w+)\}", address)), quote(dice.choice(odd.IN_A_FORM)[:1300], safe="")
    request.path = scene.fill(address, **{name: value})
    return {name: value}


def odd_envelope(dice, request, target, scene):
    """What is around the values."""
    changes = dice.choice(
        [
            {"query": f"{request.query}&{dice.choice(odd.QUERIES)}"},
            {"query": f"{request.query}&{dice.choice(odd.QUERIES)}", "visitor": dice.choice(VISITORS[:1] + VISITORS)},
            {"headers": request.headers | {name: dice.choice(odd.IN_A_FORM) for name in some(dice, odd.HEADERS)}},
            {"cookies": {name: dice.choice(odd.IN_A_FORM) for name in some(dice, odd.COOKIES)}},
            {"method": dice.choice(["HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])},
            {"content_type": dice.choice([*odd.CONTENT_TYPES, MULTIPART, MULTIPART])},
            {"content_type": f"{dice.choice([FORM, MULTIPART, JSON])}; charset={dice.choice(odd.CHARSETS)}"},
            {"body": dice.choice(odd.BODIES)},
        ]
    )
    vars(request).update(changes)
    return changes


def faults(scene, targets, *, seed, caplog, each):
    """`each` requests go to a target, and more to one with many fields."""
    found = {}
    for target in targets:
        # Its own dice, so that a new route changes no other's values. An order's id differs from run to run.
        dice = random.Random(f"{seed} {target.request.method} {re.sub(r'/[^/]*[0-9][^/]*', '', target.address)}")
        ways = [odd_envelope, *[odd_query] * bool(target.in_query), *[odd_fields] * 3 * bool(target.in_body)]
        ways += [odd_path] * ("{" in target.address.partition("?")[0])
        for _ in range((each + len(target.in_body) // 8) * settings.default.max_examples // 100):
            request = deepcopy(target.request)
            changes = dice.choice(ways)(dice, request, target, scene)
            if fault := fault_in(scene, request, caplog):
                sent = f"{request.method} {target.address} by {request.visitor} with {BRIEFLY.repr(changes)}"
                found.setdefault(fault, f"{sent} (seed {seed})\n    {fault}")
                print(f"Found {fault} from {sent}", flush=True)  # With -s, a long search can be read as it goes.
    return "\n".join(found.values())


@pytest.mark.parametrize("part", TABLE)
def test_every_route_and_form(scene, part, seed, caplog):
    assert not (found := faults(scene, pages(scene, TABLE[part]), seed=seed, caplog=caplog, each=2)), found


def test_routes_that_have_no_row_yet(scene, seed, caplog):
    targets = pages(scene, list(rows_for_other_routes(scene, ROWS)))
    assert not (found := faults(scene, targets, seed=seed, caplog=caplog, each=20)), found


def test_every_operation_in_the_openapi_document(scene, seed, caplog):
    targets = list(api_operations(scene, ROWS))
    assert any("lines.0.quantity" in target.in_body for target in targets)
    assert not (found := faults(scene, targets, seed=seed, caplog=caplog, each=8)), found


def test_every_admin_filter(scene, seed, caplog):
    targets = list(admin_lists(scene, ROWS))
    assert any("created_at__year" in target.in_query for target in targets)
    assert not (found := faults(scene, targets, seed=seed, caplog=caplog, each=6)), found


def careless(request, slug):
    response = HttpResponse(int(request.GET.get("number", 1)))
    response.set_cookie("note", quote(request.POST.get("note", "")) * 100)
    return response


urlpatterns = [*urls.urlpatterns, path("new/<slug:slug>/", careless)]


@pytest.mark.urls(__name__)
def test_control_a_careless_new_route_is_found_and_fails(scene, caplog):
    found = faults(scene, pages(scene, list(rows_for_other_routes(scene, ROWS))), seed=0, caplog=caplog, each=60)
    assert "500: ValueError" in found
    assert "502: headers too long" in found
