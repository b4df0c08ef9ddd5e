from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.api import Shopper, problem
from tests.support.selling import make_sale

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_rule_is_asked_on_joining_and_entering_too():
    make_sale("members-queue", stock=1, queue_rate=1)
    make_sale("members-raffle", stock={"B": 1}, draws_at=timezone.now() + timedelta(hours=1))
    stranger, member = Shopper(), Shopper()
    member.user.groups.create(name="Members")
    for path in ("members-queue/queue", "members-raffle/entries"):
        asked = {"path": f"/api/v1/sales/{path}", "data": {"sku": "B"}, "content_type": "application/json"}
        assert problem(stranger.post(**asked)) == (403, "not_allowed")
        assert member.post(**asked).status_code in {200, 201}


def test_another_sale_pays_no_query_for_it(django_assert_num_queries):
    make_sale(stock=2)
    first, second = Shopper(), Shopper()
    first.order()
    with django_assert_num_queries(1):
        assert second.order().status_code == 201
