"""The provider's settings. It reads the environment itself, as it loads nothing of the shop's."""

import os
from dataclasses import dataclass
from pathlib import Path

from . import fields
from .behaviour import Behaviour


@dataclass(frozen=True)
class Settings:
    data: Path
    secret: str
    webhook_url: str
    behaviour: Behaviour

    @classmethod
    def from_environment(cls) -> "Settings":
        given = {name: value.strip() for name, value in os.environ.items() if value.strip()}
        if given.get("DEMO_MODE", "").lower() not in ("on", "true", "yes", "1"):
            raise fields.Invalid("DEMO_MODE must be on: the demo gateway lets anyone pay with no money.")
        given = {"DEMO_GATEWAY_DELAY": "0", "DEMO_GATEWAY_WEBHOOK_DELAY": "0"} | given
        return cls(
            data=Path(fields.text(given, "DEMO_GATEWAY_DATA")),
            secret=given.get("DEMO_GATEWAY_SECRET", "demo-gateway-secret"),
            webhook_url=fields.url(given, "DEMO_GATEWAY_WEBHOOK_URL"),
            behaviour=Behaviour(
                delay=fields.number(given, "DEMO_GATEWAY_DELAY", most=fields.DAY),
                webhook_delay=fields.number(given, "DEMO_GATEWAY_WEBHOOK_DELAY", most=fields.DAY),
            ),
        )
