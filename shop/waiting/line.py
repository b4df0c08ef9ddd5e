"""A sale's queue as kept in Redis. Each call is one script, and the rules are in lua/admit.lua."""

import json
import secrets
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from django.conf import settings

from shop.infra.redis import Script, state_redis
from shop.snapshots.availability import Availability

from .progress import Progress

MOVING = "queues:moving"
OUTAGE_SECONDS = 3  # The clock calls twice a second, so a longer silence means that the shop was down.
DRAW_PARTS = 100

_LUA = Path(__file__).with_name("lua")
_ASK, _ORDER, _ADVANCE, _DRAW = (
    Script(_LUA / "admit.lua", _LUA / f"{name}.lua") for name in ("ask", "order", "advance", "draw")
)
_NAMES = ("line", "door", "turns", "due", "kept", "kept_until", "away", "time_left", "called", "ordering")


class State(StrEnum):
    OUTSIDE = "outside"
    WAITING = "waiting"
    ADMITTED = "admitted"
    TURN_OVER = "turn_over"


@dataclass(frozen=True)
class Place:
    """Times are seconds."""

    state: State
    position: int | None = None  # 1 is next and 0 is admitted. None until the opening's draw.
    crowd: int | None = None
    estimate: int | None = None  # None while nobody is being let in.
    retry_after: int = 0
    turn_left: int | None = None
    # With these, a page works out the position from the queue's `Progress`.
    ticket: int | None = None  # None before the draw, and for someone who was put back at the front.
    lot: str | None = None
    line: int | None = None
    roll: int | None = None

    @property
    def is_lacking(self) -> bool:
        """Whether joining is the next step."""
        return self.state in {State.OUTSIDE, State.TURN_OVER}


def ask(availability: Availability, user_id: int, *, join: bool = False, polls: bool = False) -> Place:
    """A shopper who `polls` is told when to ask again, and is not expected before then."""
    lot = secrets.randbelow(10**14) / 10**14 if join else ""
    reply = json.loads(_call(_ASK, availability, user_id, lot, int(polls)))
    return Place(State(reply.pop("state")), **reply)


def order(availability: Availability, user_id: int, units: int, step: Literal["begin", "placed", "failed"]) -> str:
    return str(_call(_ORDER, availability, user_id, units, step).decode())


def advance(availability: Availability) -> Progress:
    return Progress.model_validate_json(_call(_ADVANCE, availability))


def part_of_draw(availability: Availability, part: int) -> dict[str, Any] | None:
    """One of `DRAW_PARTS` lists, in which a page finds its lot and so its ticket. None before the draw."""
    if not (reply := _call(_DRAW, availability, part / DRAW_PARTS, (part + 1) / DRAW_PARTS)):
        return None
    return {"line": reply[0], "first": reply[1], "lots": [lot.decode() for lot in reply[2]]}


def keys(sale_id: int) -> list[str]:
    return [f"queue:{{{sale_id}}}:{name}" for name in _NAMES]


def _call(script: Script, availability: Availability, *arguments: str | float) -> Any:
    """`availability` must have all of the sale's offers."""
    sale = availability.sale
    terms = {
        "slug": sale.slug,
        "revision": availability.revision,
        "rate": sale.queue_rate,
        "turn_seconds": sale.turn_seconds,
        "opens_at": sale.starts_at.timestamp(),
        "ends_at": sale.ends_at and sale.ends_at.timestamp(),
        "paused": sale.paused,
        "available": availability.available,
        "unsold": availability.unsold,
        "asks_per_second": settings.QUEUE_ASKS_PER_SECOND,
        "outage_seconds": OUTAGE_SECONDS,
    }
    return script(state_redis(), [*keys(sale.id), MOVING], [json.dumps(terms), *arguments])
