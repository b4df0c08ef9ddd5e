"""The shop's side of a payment provider. See docs/gateways.md."""

from .choosing import get_gateway
from .errors import BadWebhook, GatewayError, GatewayUnavailable
from .interface import Charge, ChargeState, Event, Gateway, PaymentRequest

__all__ = [
    "BadWebhook",
    "Charge",
    "ChargeState",
    "Event",
    "Gateway",
    "GatewayError",
    "GatewayUnavailable",
    "PaymentRequest",
    "get_gateway",
]
