"""The kind of a sale is not stored: an admission rate makes it a queue, and the time of a draw a raffle."""

from django.db import models

from shop.sales.models import Sale


class Kind(models.TextChoices):
    PLAIN = "plain", "First come, first served"
    QUEUE = "queue", "Waiting room"
    RAFFLE = "raffle", "Raffle"

    @classmethod
    def of(cls, sale: Sale) -> "Kind":
        return cls.RAFFLE if sale.draws_at else cls.QUEUE if sale.queue_rate else cls.PLAIN


# The fields that make a sale one kind, each with its value in any other. sale-form.js shows only the chosen kind's.
OWN_FIELDS: dict[str, dict[str, object]] = {
    Kind.QUEUE: {"queue_rate": None, "asks_challenge": False},
    Kind.RAFFLE: {"draws_at": None},
}
