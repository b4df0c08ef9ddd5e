from typing import Any

from django.db import models
from django.db.models.functions import Now

from shop.infra.jobs.work import OPEN, State, Work

from .messages import LONGEST_KEY

# A delivered message keeps only its key. Mail holds codes, links and addresses, and an error may quote them.
ERASED: dict[str, Any] = {"arguments": {}, "error": ""}

# A mail that the server turned down for good. Unlike a parked message, it waits for nobody.
REFUSED = "refused"


class OutboxMessage(Work):
    STATES = {
        State.WAITING: "Waiting",
        State.RUNNING: "Delivering",
        State.DONE: "Delivered",
        State.FAILED: "Parked",
        REFUSED: "Refused",
    }

    state = models.CharField(choices=STATES, default=State.WAITING)
    key = models.CharField(max_length=LONGEST_KEY, unique=True)
    handler = models.CharField()
    arguments = models.JSONField()
    urgent = models.BooleanField(default=False, db_default=False)
    request_id = models.CharField(blank=True, db_default="")
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        verbose_name = "message"
        default_permissions = ["view"]
        permissions = [("retry_outboxmessage", "Can retry message")]
        indexes = [
            models.Index(fields=["handler", "urgent", "due_at"], condition=OPEN, name="outbox_open_by_queue"),
            models.Index(fields=["id"], condition=models.Q(state=State.FAILED), name="outbox_parked"),
            models.Index(fields=["finished_at"], condition=models.Q(state=REFUSED), name="outbox_refused"),
        ]

    def __str__(self) -> str:
        return self.key
