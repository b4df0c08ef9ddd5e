"""Schemathesis makes requests from our OpenAPI document, valid and not, and holds each reply against it."""

import uuid
from datetime import timedelta

import pytest
import schemathesis
from django.contrib.auth.models import Group, Permission
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)
from werkzeug import Response

from config.wsgi import application
from shop.accounts.identity import Identity
from shop.demo.people import sign_in
from shop.entries.entering import enter
from shop.orders.models import Order
from shop.orders.steps import cancel_order
from shop.snapshots.reading import read_snapshot
from shop.warehouse.keys import issue
from shop.warehouse.models import ApiKey
from tests.support.paying import ADDRESS, lapse
from tests.support.selling import buy, make_buyer, make_sale

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
STAFF = "/api/v1/staff/"
USUALLY = st.sampled_from([True, True, True, False])


class Shop:
    """Sales and orders in every state. Made-up slugs, SKUs and ids alone would never get past a 404."""

    def __init__(self, till):
        now, day = timezone.now(), timedelta(days=1)
        sales = {
            "drop": {"stock": {"A": 10**6, "B": 10**6, "GONE": 1}, "limit": None, "lapse_limit": None},
            "queued": {"stock": {"Q": 5}, "queue_rate": 0.001, "ships_to": ["VN"], "shipping_fee": 500},
            "puzzle": {"stock": {"P": 5}, "queue_rate": 1, "asks_challenge": True},
            "upcoming": {"stock": {"U": 5}, "queue_rate": 1, "starts_at": now + day},
            "raffle": {"stock": {"R": 5}, "draws_at": now + day},
            "paused": {"stock": {"S": 5}, "paused": True},
            "ended": {"stock": {"E": 5}, "starts_at": now - day, "ends_at": now},
        }
        self.skus = {make_sale(slug, **terms).slug: list(terms["stock"]) for slug, terms in sales.items()}
        self.buyer = make_buyer()
        self.orders = {state: buy(self.buyer) for state in ("paid", "cancelled", "expired")}
        self.till = till
        self.orders["another's"] = buy(make_buyer(), {"GONE": 1})
        till.pay(self.orders["paid"])
        cancel_order(order_id=self.orders["cancelled"].id, customer_id=self.buyer.pk)
        lapse(self.orders["expired"])

    def paid_order(self):
        """A new one only once staff have used the last up."""
        return (
            Order.objects.filter(status="paid").exclude(id=self.orders["paid"].id).first()
            or self.till.pay(buy(self.buyer)).order
        )

    def staff_key(self):
        role = Group.objects.create(name="Everything")
        role.permissions.set(Permission.objects.filter(codename__endswith="_order"))
        return issue(ApiKey(name="Tests", role=role))

    def put_real_things_in(self, case, draw):
        """Each choice is drawn, with the one that succeeds first, so Hypothesis's simplest example succeeds."""
        usual = "raffle" if case.path.endswith(("/entries", "/draw")) else "drop"
        slug = draw(st.just(usual) | st.sampled_from(list(self.skus)))
        if case.path.endswith("/entries") and case.method != "POST":
            enter(read_snapshot("raffle"), Identity.of(self.buyer), "R")
        state = draw(st.just("held") | st.sampled_from(list(self.orders)))
        if "slug" in case.path_parameters and draw(USUALLY):
            case.path_parameters["slug"] = slug
        if "order_id" in case.path_parameters and draw(USUALLY):
            case.path_parameters["order_id"] = str((self.orders.get(state) or buy(self.buyer)).id)
            if state == "held" and (case.path.startswith(STAFF) or case.path.endswith("/address")):
                case.path_parameters["order_id"] = str(self.paid_order().id)
        if case.path.startswith(STAFF) and case.query and draw(USUALLY):
            case.query.pop("after", None)
        if "Idempotency-Key" in case.headers and draw(USUALLY):
            case.headers["Idempotency-Key"] = uuid.uuid4().hex
        match case.body:
            case {"lines": list(lines)} if draw(USUALLY):
                for line, sku in zip(lines, self.skus[slug], strict=False):
                    if isinstance(line, dict):
                        line["sku"] = sku
            case {"sku": str()} if draw(USUALLY):
                case.body["sku"] = self.skus[slug][0]
            case {"address": dict(address)} if draw(USUALLY):
                kept = draw(st.sets(st.sampled_from(list(ADDRESS)), max_size=2))
                address.update({name: value for name, value in ADDRESS.items() if name not in kept})


@pytest.fixture
def shop(till, settings):
    settings.RATE_LIMITS = False  # Or the later examples would meet nothing else.
    return Shop(till)


def operations(app=application):
    document = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app)
    return {each.ok().label: each.ok() for each in document.get_all_operations()}


def can_be_invalid(operation):
    """Not if all that it takes is text of any kind, such as a slug."""
    described, any_text = operation.definition.raw, {"type", "title", "description", "default"}
    schemas = [parameter["schema"] for parameter in described["parameters"]]
    return "requestBody" in described or any(each.keys() - any_text or each["type"] != "string" for each in schemas)


def statuses_of(operation, shop, *, headers, examples):
    """Every status that it answered with. A reply off the schema raises."""
    seen = set()

    def ask(mode):
        # No shrinking: requests change the shop, so a second run of an example may not go the same way.
        @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(case=operation.as_strategy(mode), data=st.data())
        def one_example(case, data):
            shop.put_real_things_in(case, data.draw)
            for _ in range(2 if case.method == "POST" else 1):  # A repeat has replies of its own.
                seen.add((response := case.call(headers=headers)).status_code)
                case.validate_response(response, checks=CHECKS)

        one_example()

    ask(GenerationMode.POSITIVE)
    if can_be_invalid(operation):
        ask(GenerationMode.NEGATIVE)
    return seen


def successes(statuses):
    return {int(status) for status in statuses if str(status).startswith("2")}


def test_a_buyer_gets_every_documented_success_and_no_reply_off_the_schema(shop, till):
    headers, examples = {"X-Session-Token": sign_in([shop.buyer])[0]}, settings.default.max_examples // 3
    headers["Authorization"] = f"Bearer {shop.staff_key()}"
    for name, operation in operations().items():
        seen = statuses_of(operation, shop, headers=headers, examples=examples)
        assert successes(seen) == successes(operation.definition.raw["responses"]), name
        assert seen & {404, 422}, f"{name} was sent nothing to refuse."
    assert len(till.provider.charges()) > 1


def test_a_stranger_gets_only_the_sale_and_no_reply_off_the_schema(shop):
    open_to_all = {}
    for name, operation in operations().items():
        seen = statuses_of(operation, shop, headers={}, examples=settings.default.max_examples // 10)
        if 401 not in seen or successes(seen):
            open_to_all[name] = successes(seen)
    assert open_to_all == {"GET /api/v1/sales/{slug}": {200}, "GET /api/v1/sales/{slug}/draw": {200}}


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        ({"data": '{"state": "open"}'}, "JsonSchemaError"),
        ({"content_type": "text/html"}, "UndefinedContentType"),
        ({"status_code": 202}, "UndefinedContentType"),  # What is not listed must be a problem document.
        ({"status_code": 500}, "ServerError"),
    ],
)
def test_control_a_reply_off_the_schema_fails(transactional_db, change, failure):
    def spoiled(environ, start_response):
        response = Response.from_app(application, environ, buffered=True)
        for name, value in change.items() if environ["PATH_INFO"].endswith("/drop") else ():
            setattr(response, name, value)
        return response(environ, start_response)

    def ask(app):
        case = operations(app)["GET /api/v1/sales/{slug}"].Case(path_parameters={"slug": "drop"})
        case.validate_response(case.call(), checks=CHECKS)

    make_sale(stock=1)
    ask(application)
    with pytest.raises(FailureGroup) as caught:
        ask(spoiled)
    assert failure in {type(each).__name__ for each in caught.value.exceptions}
