"""What the shop asks of a payment provider.

Amounts are minor units as Babel counts them, and currencies are upper-case ISO 4217 codes, whatever the provider uses.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID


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


class ChargeState(StrEnum):
    OPEN = "open"  # Also after a decline: the buyer may try again on the same page.
    PAID = "paid"  # Also after a refund.
    EXPIRED = "expired"


@dataclass(frozen=True)
class Charge:
    """The provider's record of one payment. `reference` is its name there, `url` the buyer's page while it is open."""

    payment_id: UUID
    reference: str
    state: ChargeState
    amount: int
    currency: str
    refunded: int = 0
    url: str = ""


@dataclass(frozen=True)
class Event:
    """A charge as it stood when something happened to it. Events may come twice, out of order or never.

    Find the payment by `charge.payment_id`: the event for a refund may have an empty `reference`.
    """

    id: str
    charge: Charge


class Gateway(ABC):
    """Calls may take many seconds, so never make one inside a transaction. They raise `GatewayError`."""

    name: str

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
        """Send all the money back. Returns only if the provider accepted, and is safe to repeat at any time."""

    @abstractmethod
    def read_webhook(self, body: bytes, headers: Mapping[str, str]) -> Event | None:
        """Check the signature and its age, with no network call. None means that the event is not for this shop."""

    @abstractmethod
    def charges(self, *, since: datetime) -> Iterator[Charge]:
        """This shop's charges that were started at or after `since`, in any order."""
