"""A sale's snapshot in Redis, and the idempotency keys that may have placed an order in it.

One hash for each sale holds `sale`, `offer:<sku>` and `level:<sku>`, so that checkout reads only what it needs.
The scripts that change it also tell the live nodes, at no cost of a round trip.

If Redis loses the keys, or the sale's address changes, each rebuild puts a batch back from the orders. Until all are
back, every attempt to order costs one more query, by index.
"""

import hashlib
import json
import logging
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from django.utils import timezone
from django.utils.translation import gettext_noop
from pydantic import TypeAdapter
from redis import RedisError

from shop.infra import fanout
from shop.infra.ratelimits.allowances import SPENDING, Allowances, terms_of
from shop.infra.redis import Script, state_redis
from shop.infra.refusals import NotFound, RateLimited, Unavailable
from shop.sales.models import SaleState

from .availability import Availability, Level, OfferTerms, SaleTerms

log = logging.getLogger(__name__)

REBUILD_EVERY_MS = 1000
USABLE_FOR_MS = 2000
FAILED_FOR_MS = 5000
KEEP_SECONDS = 24 * 60 * 60
KEEP_UNKNOWN_SECONDS = 5
TOPIC_PREFIX = "sales/"

_LUA = Path(__file__).with_name("lua")
_READ = Script(SPENDING, _LUA / "read.lua")
_REPLACE, _PUBLISH, _QUEUE, _EXPIRE = (
    Script(_LUA / "changed.lua", _LUA / f"{name}.lua") for name in ("replace", "publish", "queue", "expire")
)
_SALE, _OFFER = TypeAdapter(SaleTerms), TypeAdapter(OfferTerms)
# Every request reads the same few texts.
_sale_in, _offer_in = lru_cache(64)(_SALE.validate_json), lru_cache(4096)(_OFFER.validate_json)


class NoSuchSale(NotFound):
    message = gettext_noop("There is no such sale.")


@dataclass(frozen=True)
class Rebuild:
    """The duty to rebuild a snapshot, which Redis gives to one reader a second, and what the old one held."""

    started: int
    sale_id: int | None
    keys_until: datetime | None
    levels: dict[str, str]


@dataclass(frozen=True)
class Moved:
    """What is kept under a sale's former address."""

    slug: str


@dataclass(frozen=True)
class Keys:
    """The digests of a batch of orders. With it, Redis has those of all orders before `until`."""

    digests: list[str]
    until: datetime
    more_to_come: bool


def key_digest(customer_id: int, key: str) -> str:
    return hashlib.blake2b(f"{customer_id} {key}".encode(), digest_size=8).hexdigest()


def read(
    slug: str, *, skus: Collection[str] = (), digest: str = "", to_order: bool = False, spend: Allowances | None = None
) -> Availability | Moved | Rebuild | None:
    """Some of the sale's offers, or all. None means that another process is rebuilding it."""
    wanted = json.dumps([REBUILD_EVERY_MS, USABLE_FOR_MS, terms_of(spend or {}), digest, to_order, list(skus)])
    reply = json.loads(_READ(state_redis(), [*_keys(slug), *(spend or ())], [wanted]).decode())
    if not reply:
        return None
    if "wait" in reply:
        raise RateLimited(reply["wait"])
    if "failed" in reply:
        raise Unavailable
    fields = reply["fields"]
    sale = _sale_in(fields["sale"]) if fields.get("sale") else None
    if "rebuild" in reply:
        keys_until = datetime.fromtimestamp(float(fields["marked_until"]), UTC) if "marked_until" in fields else None
        return Rebuild(int(reply["rebuild"]), sale.id if sale else None, keys_until, _of_kind("level", fields))
    if "moved_to" in fields:
        return Moved(fields["moved_to"])
    if sale is None:
        raise NoSuchSale
    offers = {sku: _offer_in(text) for sku, text in _of_kind("offer", fields).items()}
    levels = {sku: Level(*map(int, fields[f"level:{sku}"].split())) for sku in offers}
    return Availability(
        sale,
        offers,
        levels,
        revision=int(fields.get("revision", 0)),
        key_was_seen=reply["seen"],
        key_is_remembered=reply["remembered"],
        keys_are_missing="keys_missing" in fields,
        queue=fields.get("queue"),
    )


def replace(slug: str, rebuild: Rebuild, availability: Availability | None, keys: Keys | None) -> None:
    fields, keep = {"sale": ""}, KEEP_UNKNOWN_SECONDS
    if availability and keys:
        fields, keep = {"sale": _SALE.dump_json(availability.sale).decode()}, KEEP_SECONDS
        fields |= {f"offer:{sku}": _OFFER.dump_json(offer).decode() for sku, offer in availability.offers.items()}
        fields |= _level_fields(availability.levels) | {"marked_until": str(keys.until.timestamp())}
        fields |= {"keys_missing": "1"} if keys.more_to_come else {}
        is_selling = availability.sale.state(timezone.now()) == SaleState.OPEN and not availability.sale.queue_rate
        fields |= {"selling": "1"} if is_selling else {}
    before = {f"level:{sku}": text for sku, text in rebuild.levels.items()}
    _change(_REPLACE, slug, rebuild.started, keep, *map(json.dumps, (fields, before, keys.digests if keys else [])))


def redirect(slug: str, rebuild: Rebuild, moved: Moved) -> None:
    fields = {"sale": "", "moved_to": moved.slug}
    _change(_REPLACE, slug, rebuild.started, KEEP_UNKNOWN_SECONDS, json.dumps(fields), "{}", "[]")


def report_failure(slug: str) -> None:
    """PostgreSQL is away. Until a rebuild succeeds, readers are refused at once and do not wait for one."""
    state_redis().set(_keys(slug)[3], 1, px=FAILED_FOR_MS)


def remember_key(slug: str, digest: str) -> None:
    state_redis().sadd(_keys(slug)[1], digest)


def publish(slug: str, levels: Mapping[str, Level], *, digest: str = "") -> None:
    """Pass on a committed change of stock. The key is remembered again, in case Redis lost it meanwhile."""
    with _the_next_rebuild_will_do():
        _change(_PUBLISH, slug, digest, json.dumps(_level_fields(levels)))


def publish_queue(slug: str, progress: str) -> None:
    _change(_QUEUE, slug, progress, KEEP_SECONDS)


def expire(slug: str) -> None:
    """Make the next reader rebuild, after a change to the sale itself."""
    with _the_next_rebuild_will_do():
        _change(_EXPIRE, slug)


def _change(script: Script, slug: str, *arguments: str | int) -> None:
    script(state_redis(), _keys(slug), [*arguments, fanout.CHANNEL, TOPIC_PREFIX + slug])


def _keys(slug: str) -> list[str]:
    """The snapshot, the seen keys, a rebuild under way, one that failed, and the queue. Older nodes use these names."""
    return [f"sale:{{{slug}}}:{name}" for name in ("snapshot", "marks", "turn", "failed", "queue")]


def _level_fields(levels: Mapping[str, Level]) -> dict[str, str]:
    return {f"level:{sku}": " ".join(map(str, level)) for sku, level in levels.items()}


def _of_kind(kind: str, fields: Mapping[str, str]) -> dict[str, str]:
    prefix = f"{kind}:"
    return {name.removeprefix(prefix): text for name, text in fields.items() if name.startswith(prefix)}


@contextmanager
def _the_next_rebuild_will_do() -> Iterator[None]:
    """The change is committed, so trouble with Redis must not make it look failed."""
    try:
        yield
    except RedisError as error:
        log.warning("snapshot_not_updated", extra={"error": error})
