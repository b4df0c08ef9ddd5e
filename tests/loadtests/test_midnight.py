"""What the midnight scenario counts against the shop."""

import json
from types import SimpleNamespace

import pytest

from loadtests.midnight.browser import Reply
from loadtests.midnight.night import passed_over

RETRY = {"retry-after": "1"}


@pytest.mark.parametrize(("orders", "passed"), [("yy--", 0), ("y-y-", 1), ("---y", 3), ("----", 0)])
def test_whoever_has_no_order_ahead_of_a_buyer_was_passed(orders, passed):
    line = [(0, 0.2), (0, 0.7), (1, 3), (1, 4)]
    shoppers = [SimpleNamespace(rank=rank, order=order.strip("-")) for rank, order in zip(line, orders, strict=True)]
    assert passed_over(shoppers[::-1]) == passed


@pytest.mark.parametrize(
    ("status", "headers", "code", "is_shed"),
    [(503, RETRY, "busy", True), (503, RETRY, "unavailable", False), (503, {}, "busy", False), (500, RETRY, "", False)],
)
def test_only_a_shed_request_is_forgiven(status, headers, code, is_shed):
    reply = Reply(status, headers | {"content-type": "application/problem+json"}, json.dumps({"code": code}).encode())
    assert reply.was_shed is is_shed
