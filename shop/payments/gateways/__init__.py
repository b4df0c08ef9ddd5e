"""The shop's side of a payment provider. See docs/payments.md."""

from .choosing import get_gateway
from .errors import AmountRefused, BadWebhook, GatewayError, GatewayUnavailable, RefundRefused
from .interface import Charge, ChargeState, Dispute, Event, FailedRefund, Gateway, Line, Notice, PaymentRequest

__all__ = [
    "AmountRefused",
    "BadWebhook",
    "Charge",
    "ChargeState",
    "Dispute",
    "Event",
    "FailedRefund",
    "Gateway",
    "GatewayError",
    "GatewayUnavailable",
    "Line",
    "Notice",
    "PaymentRequest",
    "RefundRefused",
    "get_gateway",
]
