"""Ship the orders of a tracking file, each in a transaction of its own. Doing any of it twice changes nothing."""

from itertools import batched
from uuid import UUID

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction

from shop.accounts.models import User
from shop.infra import outbox
from shop.infra.refusals import Refusal
from shop.orders.models import Order, Status
from shop.orders.steps import correct_tracking, fulfil_once
from shop.orders.tracking import Tracking

from .models import Parcel, TrackingFile

AT_ONCE = 100


def confirm(file: TrackingFile, *, by: User) -> None:
    """The first orders are shipped at once, which is all of most files. Workers do the rest, or all if we die."""
    with transaction.atomic(durable=True):
        if not TrackingFile.objects.filter(id=file.id, confirmed_by=None).update(confirmed_by=by):
            return  # A double tap, or a colleague.
        parts = list(batched(file.parcels.filter(state=Parcel.State.READY).values_list("id", flat=True), AT_ONCE))
        outbox.enqueue_many(ship_parcels, {f"parcels:{file.id}:{ids[0]}": {"ids": ids} for ids in parts})
    if parts:
        ship_parcels(outbox.Message(""), ids=list(parts[0]))


@outbox.background_handler
def ship_parcels(message: outbox.Message, *, ids: list[int]) -> None:
    for parcel in Parcel.objects.filter(id__in=ids, state=Parcel.State.READY).select_related("file"):
        if parcel.order_id:
            _ship(parcel, parcel.order_id)


def _ship(parcel: Parcel, order_id: UUID) -> None:
    tracking = Tracking(parcel.carrier, parcel.tracking_number, parcel.tracking_url)
    order, still_ready = Order.objects.get(id=order_id), Parcel.objects.filter(id=parcel.id, state=Parcel.State.READY)

    def record() -> None:
        still_ready.update(state=Parcel.State.SHIPPED)
        done = "Tracking added" if order.status == Status.FULFILLED else "Fulfilled"
        by = parcel.file.confirmed_by_id or 0
        LogEntry.objects.log_actions(by, [order], CHANGE, f"{done} from a file", single_object=True)

    try:
        if order.status == Status.FULFILLED:
            correct_tracking(order_id=order_id, seen="", tracking=tracking, record=record)
        else:
            fulfil_once(order_id=order_id, tracking=tracking, record=record)
    except Refusal as refusal:
        still_ready.update(state=Parcel.State.LEFT_OUT, problem=refusal.message)
    else:
        still_ready.update(state=Parcel.State.KNOWN)  # Unless `record` has said otherwise.
