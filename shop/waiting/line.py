"""A sale's queue as kept in Redis. Each call is one script, which first lets in those whose time has come."""

import json
import random
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from shop.infra.redis import Script, state_redis
from shop.sales.models import SaleState
from shop.snapshots.availability import Availability

_LUA = Path(__file__).with_name("lua")
_ASK = Script(_LUA / "admit.lua", _LUA / "ask.lua")
_NOBODY = 0


class State(StrEnum):
    OUTSIDE = "outside"
    WAITING = "waiting"
    ADMITTED = "admitted"
    TURN_OVER = "turn_over"
    SOLD_OUT = "sold_out"


@dataclass(frozen=True)
class Place:
    """Times are seconds."""

    state: State
    position: int | None = None  # 1 is next and 0 is admitted. None until the opening's shuffle.
    crowd: int | None = None
    estimate: int | None = None  # None while nobody is being let in.
    retry_after: int = 0
    turn_left: int | None = None

    @property
    def is_lacking(self) -> bool:
        """Whether joining is the next step."""
        return self.state in {State.OUTSIDE, State.TURN_OVER}


def ask(availability: Availability, user_id: int, *, join: bool = False) -> Place:
    """`availability` must have all of the sale's offers."""
    lot = random.SystemRandom().random() if join else ""
    reply = json.loads(_ASK(state_redis(), keys(availability.sale.id), [_terms(availability), user_id, lot]))
    return Place(State(reply.pop("state")), **reply)


def advance(availability: Availability) -> None:
    ask(availability, _NOBODY)


def keys(sale_id: int) -> list[str]:
    return [f"queue:{{{sale_id}}}:{name}" for name in ("line", "door", "turns", "due")]


def _terms(availability: Availability) -> str:
    sale = availability.sale
    terms = {
        "rate": sale.queue_rate,
        "turn_seconds": sale.turn_seconds,
        "opens_at": sale.starts_at.timestamp(),
        "stopped": sale.paused or sale.state(timezone.now()) == SaleState.ENDED,
        "available": sum(level.available for level in availability.levels.values()),
        "asks_per_second": settings.QUEUE_ASKS_PER_SECOND,
    }
    return json.dumps(terms)
