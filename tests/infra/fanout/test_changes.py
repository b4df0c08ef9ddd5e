"""Sockets that ask only for what changes, and the pace at which all are told."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shop.infra.fanout import Snapshot, audience
from shop.infra.fanout.feed import RUSH, Feed
from shop.infra.fanout.snapshot import Reshaped, as_text, changes
from tests.support.sockets import message, messages_until, open_socket

from .nodes import Board

LEAVES = st.sampled_from([None, 0, 1, "a"])
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner), max_leaves=5
)


def changed(old, news):
    """As live.js does it."""
    if not (isinstance(old, dict | list) and isinstance(news, dict | list)):
        return news
    if isinstance(old, list):
        return [changed(item, news[str(at)]) if str(at) in news else item for at, item in enumerate(old)]
    return old | {key: changed(old[key], value) for key, value in news.items()}


@given(VALUES, VALUES)
def test_changes_turn_the_old_into_the_new_unless_the_shape_differs(old, new):
    old, new = {"value": old}, {"value": new}
    try:
        news = json.loads(as_text(changes(old, new)))
    except Reshaped:
        assert old != new
    else:
        assert changed(old, news) == new


def shelf(*held):
    return {"queue": None, "offers": [{"sku": f"S{at}", "held": units} for at, units in enumerate(held)]}


@pytest.fixture
def board():
    (board := Board()).write(1, shelf(0, 0, 0))
    return board


@pytest.fixture
def page(node, board):
    with open_socket(node.url(f"{board.path}?changes")) as page:
        assert message(page) == {"text": shelf(0, 0, 0), "version": 1, "trouble": False}
        yield page


def at_version(socket, version):
    return messages_until(socket, lambda latest: latest["version"] == version)[-1]


def test_only_what_changed_is_sent_while_a_plain_socket_still_gets_everything(node, board, page):
    with open_socket(node.url(board.path)) as plain:
        board.post(2, shelf(0, 7, 0))
        assert at_version(page, 2)["changes"] == {"text": {"offers": {"1": {"held": 7}}}}
        assert at_version(plain, 2) == {"text": shelf(0, 7, 0), "version": 2}
    board.post(3, shelf(0, 7, 0) | {"queue": {"serving": 1}})
    assert at_version(page, 3)["changes"] == {"text": {"queue": {"serving": 1}}}


def test_a_new_item_brings_a_whole_snapshot(board, page):
    board.post(2, shelf(0, 0, 0, 0))
    assert at_version(page, 2) == {"text": shelf(0, 0, 0, 0), "version": 2, "trouble": False}


def test_a_quiet_socket_hears_a_heartbeat(page):
    assert message(page) == {"changes": {}, "version": 1, "trouble": False}


def test_a_socket_hears_that_its_source_cannot_be_read_and_that_it_is_back(board, page):
    board.redis.set(board.topic, "not JSON")
    messages_until(page, lambda latest: latest["trouble"])
    board.write(1, shelf(0, 0, 0))
    messages_until(page, lambda latest: not latest["trouble"])


class Counting:
    version = 0

    def read(self, topic):
        self.version += 1
        return Snapshot(self.version, {"number": self.version})


@pytest.mark.parametrize(("announcements", "is_held_back"), [(RUSH, True), (1, False)], ids=["rush", "control"])
def test_in_a_rush_a_costly_round_is_followed_by_a_rest_that_ends_with_the_rush(
    monkeypatch, announcements, is_held_back
):
    monkeypatch.setattr(audience, "LONGEST_REST", 3600)
    monkeypatch.setattr(audience, "RUSH_BYTES_A_SECOND", 1)
    monkeypatch.setattr("shop.infra.fanout.feed.RUSH_SECONDS", 3600)

    async def follow():
        source, rounds = Counting(), []
        feed = Feed("count", source)
        feed.whole.followers.add(lambda: rounds.append(feed.latest) or 100)
        for _ in range(announcements):
            feed.wake()
        async with asyncio.timeout(30):
            while source.version < 4:
                await asyncio.sleep(0.01)
            told = len(rounds)
            monkeypatch.setattr("shop.infra.fanout.feed.RUSH_SECONDS", 0)
            while len(rounds) == told:
                await asyncio.sleep(0.01)
        feed.close()
        return told

    monkeypatch.setattr("shop.infra.fanout.feed.POLL_SECONDS", 0.05)
    assert (asyncio.run(follow()) == 1) is is_held_back
