"""What the shop asks of a payment provider.

Amounts are minor units as Babel counts them, and currencies are upper-case ISO 4217 codes, whatever the provider uses.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Literal, NamedTuple
from uuid import UUID

from .errors import RefundRefused


class Line(NamedTuple):
    """A named part of the amount. A discount is negative, and a tax that is `included` in the others adds nothing."""

    name: str
    amount: int
    included: bool = False


@dataclass(frozen=True)
class PaymentRequest:
    payment_id: UUID
    order_id: UUID
    amount: int
    currency: str
    description: str
    email: str
    return_url: str
    expires_at: datetime
    lines: tuple[Line, ...] = ()


class ChargeState(StrEnum):
    OPEN = "open"  # Also after a decline: the buyer may try again on the same page.
    PAID = "paid"  # Also after a refund.
    EXPIRED = "expired"


@dataclass(frozen=True)
class FailedRefund:
    """The money came back to the shop. `key` is the one that the shop sent, if it asked for this refund."""

    reference: str
    amount: int
    reason: str
    key: str = ""


@dataclass(frozen=True)
class Dispute:
    """It can move either way, as on appeal, so the newest `as_of` is believed."""

    state: Literal["open", "won", "lost"]
    amount: int
    as_of: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)


@dataclass(frozen=True)
class Charge:
    """The provider's record of one payment. `reference` is its name there, `url` the buyer's page while it is open."""

    payment_id: UUID
    reference: str
    state: ChargeState
    amount: int
    currency: str
    refunded: int = 0  # Without those that failed.
    url: str = ""
    failed_refunds: tuple[FailedRefund, ...] = ()
    dispute: Dispute | None = None
    # Started from another site's address: the shop's own earlier one, if it knows the payment, or else a stranger's.
    from_elsewhere: bool = False

    @property
    def kept(self) -> int:
        """What the provider still holds for the shop."""
        return max(self.amount - self.refunded - self.charged_back, 0) if self.state == ChargeState.PAID else 0

    @property
    def charged_back(self) -> int:
        return self.dispute.amount if self.dispute and self.dispute.state == "lost" else 0


@dataclass(frozen=True)
class Event:
    """A charge as it stood when something happened to it. Events may come twice, out of order or never.

    Find the payment by `charge.payment_id`: the event for a refund may have an empty `reference`.
    """

    id: str
    charge: Charge


@dataclass(frozen=True)
class Notice:
    """An event that does not say how the charge stands. A worker gives `subject` to the gateway's `look_up`."""

    id: str
    subject: str


class Gateway(ABC):
    """Calls may take many seconds, so never make one inside a transaction. They raise `GatewayError`."""

    name: str
    is_test = False  # Whether it is set up for the provider's sandbox, where no money moves.

    @abstractmethod
    def start(self, request: PaymentRequest) -> Charge:
        """Open a payment page. Repeating a request gives the same charge."""

    @abstractmethod
    def fetch(self, reference: str) -> Charge:
        """The charge as it stands now."""

    @abstractmethod
    def expire(self, reference: str) -> Charge:
        """Close the page. A charge that was paid meanwhile comes back as paid."""

    @abstractmethod
    def refund(self, reference: str, *, key: str) -> None:
        """Send back all that is left. Returns only if the provider accepted, and is safe to repeat at any time."""

    @abstractmethod
    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event | Notice | None:
        """Check the signature and its age, with no network call. None means that the event is not for this shop."""

    @abstractmethod
    def charges(self, *, since: datetime) -> Iterator[Charge]:
        """This shop's charges that were started at or after `since`, in any order."""

    # The rest is optional.

    def refund_part(self, reference: str, *, amount: int, key: str) -> None:
        """As `refund`, but `amount` goes back, once for each `key`."""
        raise RefundRefused(f"The {self.name} gateway can only refund a payment in full.")

    @property
    def refunds_parts(self) -> bool:
        return type(self).refund_part is not Gateway.refund_part

    def minimum(self, currency: str) -> int:
        """The least that it can charge."""
        return 0

    def look_up(self, subject: str) -> Charge | None:
        """The charge that a notice is about, or None if it is not this shop's."""
        return self.fetch(subject)
