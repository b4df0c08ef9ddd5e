"""A sale's availability as kept in Redis, with the marks of the requests that may have placed an order.

One hash for each sale holds `sale`, `offer:<sku>` and `level:<sku>`, so that checkout reads only what it needs.
The scripts that change it also tell the live nodes, at no cost of a round trip.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter
from redis import RedisError

from shop.infra import fanout
from shop.infra.redis import Script, call, state_redis
from shop.infra.refusals import Unavailable

from .availability import Availability, Level, OfferTerms, SaleTerms
from .models import Stock

log = logging.getLogger(__name__)

REBUILD_EVERY_MS = 1000
USABLE_FOR_MS = 2000
FAILED_FOR_MS = 5000
KEEP_SECONDS = 24 * 60 * 60
KEEP_UNKNOWN_SECONDS = 5
TOPIC_PREFIX = "sales/"

_LUA = Path(__file__).with_name("lua")
_READ = Script(_LUA / "read.lua")
_STORE, _PUBLISH, _EXPIRE = (
    Script(_LUA / "changed.lua", _LUA / f"{name}.lua") for name in ("store", "publish", "expire")
)
_SALE, _OFFER = TypeAdapter(SaleTerms), TypeAdapter(OfferTerms)


@dataclass(frozen=True)
class Reading:
    availability: Availability | None  # None if there is no such sale.
    marked: bool


@dataclass(frozen=True)
class Turn:
    """The duty to rebuild a snapshot, which Redis gives to one reader a second."""

    started: int
    marked_until: datetime | None
    levels_before: dict[str, str]


def read(slug: str, *, skus: Collection[str] = (), mark: str = "") -> Reading | Turn | None:
    """Some of the sale's offers, or all. None means that another process is rebuilding it."""
    wanted = [f"{kind}:{sku}" for sku in skus for kind in ("offer", "level")]
    reply = json.loads(_READ(state_redis(), _keys(slug), [REBUILD_EVERY_MS, USABLE_FOR_MS, mark, *wanted]))
    if not reply:
        return None
    if "failed" in reply:
        raise Unavailable
    fields = reply["fields"]
    if "turn" in reply:
        marked_until = datetime.fromtimestamp(float(fields["marked_until"]), UTC) if "marked_until" in fields else None
        return Turn(int(reply["turn"]), marked_until, _of_kind("level", fields))
    if not fields["sale"]:
        return Reading(None, marked=False)
    offers = {sku: _OFFER.validate_json(text) for sku, text in _of_kind("offer", fields).items()}
    levels = {sku: Level(*map(int, fields[f"level:{sku}"].split())) for sku in offers}
    sale = _SALE.validate_json(fields["sale"])
    return Reading(Availability(sale, offers, levels, int(fields.get("revision", 0))), reply["marked"])


def store(
    slug: str, turn: Turn, availability: Availability | None, *, marks: Iterable[str], marked_until: datetime
) -> None:
    fields = {"sale": ""}
    if availability:
        fields = {"sale": _SALE.dump_json(availability.sale).decode(), "marked_until": str(marked_until.timestamp())}
        fields |= {f"offer:{sku}": _OFFER.dump_json(offer).decode() for sku, offer in availability.offers.items()}
        fields |= _level_fields(availability.levels)
    before = {f"level:{sku}": text for sku, text in turn.levels_before.items()}
    keep = KEEP_SECONDS if availability else KEEP_UNKNOWN_SECONDS
    _change(_STORE, slug, turn.started, keep, *map(json.dumps, (fields, before, list(marks))))


def report_failure(slug: str) -> None:
    """PostgreSQL is away. Until a rebuild succeeds, readers are refused at once and do not wait for one."""
    state_redis().set(_keys(slug)[3], 1, px=FAILED_FOR_MS)


def add_mark(slug: str, mark: str) -> None:
    call(state_redis(), "SADD", _keys(slug)[1], mark)


def publish(slug: str, levels: Mapping[str, Level], *, mark: str = "") -> None:
    """Pass on a committed change of stock. The mark is set again, in case Redis lost it meanwhile."""
    with _the_next_rebuild_will_do():
        _change(_PUBLISH, slug, mark, json.dumps(_level_fields(levels)))


def publish_offers(offer_ids: Collection[int]) -> None:
    by_sale: dict[str, dict[str, Level]] = defaultdict(dict)
    rows = Stock.objects.filter(pk__in=offer_ids)
    for slug, sku, *level in rows.values_list("offer__sale__slug", "offer__variant__sku", *Level._fields):
        by_sale[slug][sku] = Level(*level)
    for slug, levels in by_sale.items():
        publish(slug, levels)


def expire(slug: str) -> None:
    """Make the next reader rebuild, after a change to the sale itself."""
    with _the_next_rebuild_will_do():
        _change(_EXPIRE, slug)


def _change(script: Script, slug: str, *arguments: str | int) -> None:
    script(state_redis(), _keys(slug), [*arguments, fanout.CHANNEL, TOPIC_PREFIX + slug])


def _keys(slug: str) -> list[str]:
    return [f"sale:{{{slug}}}:{name}" for name in ("snapshot", "marks", "turn", "failed")]


def _level_fields(levels: Mapping[str, Level]) -> dict[str, str]:
    return {f"level:{sku}": " ".join(map(str, level)) for sku, level in levels.items()}


def _of_kind(kind: str, fields: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(f"{kind}:"): text for name, text in fields.items() if name.startswith(f"{kind}:")}


@contextmanager
def _the_next_rebuild_will_do() -> Iterator[None]:
    """The change is committed, so trouble with Redis must not make it look failed."""
    try:
        yield
    except RedisError as error:
        log.warning("snapshot_not_updated error=%r", error)
