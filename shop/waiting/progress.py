"""How a queue stands, the same for everyone. It travels in the sale's snapshot, so waiting needs no requests."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Self

from pydantic import BaseModel, Field

from shop.sales.models import SaleState
from shop.snapshots.availability import Availability


class QueueStatus(StrEnum):
    """Whether shoppers are being let in, or why not."""

    UPCOMING = "upcoming"
    ADMITTING = "admitting"
    ALL_KEPT = "all_kept"
    ALL_HELD = "all_held"
    SOLD_OUT = "sold_out"
    PAUSED = "paused"
    ENDED = "ended"


class Progress(BaseModel):
    line: Annotated[int | None, Field(description="Changes if the queue is lost. Tickets are good in one line.")] = None
    serving: Annotated[int, Field(description="The last ticket to reach the front.")] = 0
    back: Annotated[int, Field(description="How many have been put back, ahead of every later ticket.")] = 0
    roll: Annotated[int, Field(description="Rises when all tickets up to `called` must show that they are here.")] = 0
    called: int = 0
    crowd: Annotated[int, Field(description="How many are waiting.")] = 0
    draws: Annotated[bool, Field(description="Whether joining draws a lot, until the opening.")] = True
    all_kept: Annotated[bool, Field(description="Whether every unit is kept for someone whose turn it is.")] = False
    real_rate: Annotated[float, Field(exclude=True)] = 0  # For staff. It changes all the time.

    @staticmethod
    def last_published(availability: Availability) -> "Progress":
        return Progress.model_validate_json(availability.queue or "{}")

    def status_at(self, availability: Availability, now: datetime) -> QueueStatus:
        state = availability.sale.state(now)
        if availability.is_sold_out(now):
            return QueueStatus.SOLD_OUT
        if state != SaleState.OPEN:
            return QueueStatus(state.value)
        if not availability.available:
            return QueueStatus.ALL_HELD
        return QueueStatus.ALL_KEPT if self.all_kept else QueueStatus.ADMITTING


class Queue(Progress):
    status: QueueStatus
    rate: Annotated[float, Field(description="Shoppers let in each second, while `status` is `admitting`.")]

    @classmethod
    def of(cls, availability: Availability, now: datetime) -> Self | None:
        if not (rate := availability.sale.queue_rate):
            return None
        progress = Progress.last_published(availability)
        return cls(**dict(progress), status=progress.status_at(availability, now), rate=rate)
