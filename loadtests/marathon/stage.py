"""What everyone in one sale shares."""

import threading
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

from .history import History
from .plans import Plan


@dataclass
class Stage:
    plan: Plan
    made: dict[str, Any]  # Its `id`, `offers` by SKU, `codes` and `tokens`.
    history: History
    shop_url: str
    gateway_url: str
    paid: SimpleQueue[dict[str, Any]] = field(default_factory=SimpleQueue)  # Orders for staff to ship and refund.
    closing: threading.Event = field(default_factory=threading.Event)  # Those who still wait go home.
