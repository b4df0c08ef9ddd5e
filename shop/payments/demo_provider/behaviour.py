"""The ways in which the provider can be told to misbehave."""

from dataclasses import asdict, dataclass

from . import fields

WEBHOOKS = ("once", "twice", "late", "never")


@dataclass(frozen=True)
class Behaviour:
    delay: float = 0  # Seconds before each answer to the shop.
    webhook_delay: float = 0  # Seconds before each webhook.
    late_by: float = 30  # Further seconds before a late one.
    webhook: str = "once"  # For events whose form does not say.
    cards: str = "accept"  # "decline" turns down every payment.

    def changed(self, changes: fields.Given) -> "Behaviour":
        known = asdict(self)
        if unknown := changes.keys() - known.keys():
            raise fields.Invalid(f"{min(unknown)!r} is not one of: {', '.join(known)}.")
        given = {**known, **changes}
        return Behaviour(
            delay=fields.number(given, "delay", most=fields.DAY),
            webhook_delay=fields.number(given, "webhook_delay", most=fields.DAY),
            late_by=fields.number(given, "late_by", most=fields.DAY),
            webhook=fields.choice(given, "webhook", WEBHOOKS),
            cards=fields.choice(given, "cards", ("accept", "decline")),
        )

    def webhook_delays(self, webhook: str | None = None) -> list[float]:
        """After how many seconds each copy of an event is sent."""
        copies: dict[str, list[float]] = {"once": [0], "twice": [0, 0], "late": [self.late_by], "never": []}
        return [self.webhook_delay + delay for delay in copies[webhook or self.webhook]]
