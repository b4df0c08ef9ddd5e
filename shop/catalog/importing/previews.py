"""Keep a file and its rows between its preview and its confirmation: in PostgreSQL, private, and seen by every node."""

import json
import zlib
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from shop.catalog.models import Import

from .planning import plan_import
from .plans import Plan
from .problems import BadFile
from .reading import Reading
from .rows import Row
from .writing import write_plan

KEPT_FOR = timedelta(days=1)


class OutOfDate(BadFile):
    def __init__(self) -> None:
        super().__init__("The catalogue has changed since that preview. This is what the file would do now.")


def keep(reading: Reading, *, file_name: str, **source: Any) -> Import:
    """Raises BadRows, and then keeps nothing."""
    plan_import(reading)
    packer = zlib.compressobj(1)
    lines = (f"{json.dumps([getattr(row, name) for name in Row.__slots__])}\n".encode() for row in reading.rows)
    rows = b"".join(map(packer.compress, lines)) + packer.flush()
    return Import.objects.create(file_name=file_name[:200], rows=rows, notes=reading.notes, **source)


def keep_unread(*, file_name: str, **source: Any) -> Import:
    """So that nobody has to upload it again to say how it is to be read."""
    return Import.objects.create(file_name=file_name[:200], rows=b"", **source)


def preview(kept: Import) -> Plan:
    rows = [Row(*json.loads(line)) for line in zlib.decompress(kept.rows).splitlines()]
    return plan_import(Reading(rows, notes=kept.notes))


def confirm(kept: Import, *, fingerprint: str) -> Plan | None:
    """Do what the preview with this fingerprint showed. None if that is done already, or is being done."""
    if kept.outcome:
        return None
    plan = preview(kept)  # Before the transaction, which may not sit idle.
    is_as_shown, outcome = plan.fingerprint == fingerprint, plan.summary
    with transaction.atomic(durable=True):
        waiting = Import.objects.filter(pk=kept.pk, outcome="")
        if not waiting.select_for_update(skip_locked=True).values("pk").first():
            return None
        if not is_as_shown:
            raise OutOfDate
        waiting.update(outcome=outcome, rows=b"", file=b"")
        write_plan(plan)
    return plan


def old_imports() -> QuerySet[Import]:
    return Import.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
