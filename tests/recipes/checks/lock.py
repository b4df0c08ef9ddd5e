# ruff: noqa: I001, RUF100  (Until the recipe is followed, ruff takes its modules for a library's.)
import pytest
from django.core.management import call_command

from shop.feeds.models import Feed
from shop.feeds.pulling import pull
from shop.infra.locks import Lock, LockLost
from tests.support.racing import race


@pytest.fixture
def feed(transactional_db):
    return Feed.objects.create().pk


def entries_after_an_overtaken_pull(feed):
    def lose_the_lock_meanwhile(position):
        call_command("locks", "release", f"feed:{feed}")
        race([lambda: pull(feed, lambda position: ["newer"])])
        return ["stale"]

    with pytest.raises(LockLost):
        pull(feed, lose_the_lock_meanwhile)
    return Feed.objects.get().entries


def test_the_fence_refuses_a_holder_that_lost_the_lock(feed):
    assert entries_after_an_overtaken_pull(feed) == ["newer"]


def test_control_with_tokens_that_do_not_rise_the_stale_write_lands(feed, monkeypatch):
    monkeypatch.setattr(Lock, "token", 0)
    assert entries_after_an_overtaken_pull(feed) == ["stale"]


def test_a_fence_that_is_ahead_of_redis_costs_one_try(feed):
    Feed.objects.update(fence=2**52)
    with pytest.raises(LockLost):
        pull(feed, lambda position: ["first"])
    pull(feed, lambda position: ["second"])
    assert Feed.objects.get().entries == ["second"]
