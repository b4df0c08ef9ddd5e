import pytest
from django.core.cache import cache
from django.test import Client

from deploy.local.ports import HOST, free_port
from shop.accounts.models import User
from shop.infra.outbox.delivery import deliver_due
from shop.infra.redis import state_redis
from tests.support.api import Shopper  # shop-only

from .doors import DOORS, EMAIL, PASSWORD, api_sign_in, refused

pytestmark = pytest.mark.django_db


@pytest.fixture
def nowhere():
    yield f"redis://{HOST}:{free_port()}/0"
    state_redis.cache_clear()


def test_when_nothing_can_be_counted_nothing_gets_through(settings, nowhere, mailoutbox, django_assert_num_queries):
    shopper = Shopper()  # shop-only
    settings.REDIS_STATE_URL = nowhere  # Sessions keep their own client, so it is the limit that refuses.
    state_redis.cache_clear()
    with django_assert_num_queries(0):
        responses = [door() for doors in DOORS.values() for door in doors]
        responses += [shopper.order(), Client().post("/sales/drop/buy/")]  # shop-only
    assert all(refused(response, 503, "unavailable") for response in responses)
    deliver_due()
    assert mailoutbox == []


def test_with_the_cache_down_people_sign_in_and_limits_hold(settings, nowhere, set_limit):
    User.objects.create_user(EMAIL, PASSWORD)
    settings.CACHES = settings.CACHES | {"default": settings.CACHES["default"] | {"LOCATION": [nowhere]}}
    assert not cache.set("is it up", True)
    set_limit("sign_in", "1/h per email")
    assert [api_sign_in(password=PASSWORD).status_code for _ in range(2)] == [200, 429]
