"""What the waiting room's page says. queue-news.js says the same, in the same order."""

import math
from datetime import datetime
from typing import NamedTuple

from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from shop.sales.models import SaleState
from shop.snapshots.availability import Availability
from shop.waiting.line import Place, State
from shop.waiting.progress import Queue, QueueStatus

from .templatetags.shop import local_time
from .words import QUEUE_WORDS, WORDS


class News(NamedTuple):
    headline: SafeString
    details: list[SafeString]


def news(availability: Availability, queue: Queue | None, place: Place, now: datetime) -> News:
    sale = availability.sale
    how = _say("draw", time=local_time(sale.starts_at))
    if sale.state(now) == SaleState.ENDED:
        return News(_say("has_ended"), [])
    if availability.is_sold_out(now):
        return News(_say("sold_out"), [_say("all_paid"), *([_say("place_kept")] if place.position else [])])
    if queue is None or place.state == State.ADMITTED:
        state = sale.state(now)
        why_not = f"waits_{state}" if queue else f"not_now_{state}"
        return News(_say("choose"), [] if state == SaleState.OPEN else [_say(why_not, time=local_time(sale.starts_at))])
    if place.state == State.TURN_OVER:
        return News(_say("turn_over"), [_say("join_again")])
    if place.state == State.OUTSIDE:
        return News(
            _say("take_place"), [how if queue.draws and queue.status == QueueStatus.UPCOMING else _say("in_order")]
        )

    crowd = number_format(place.crowd or 0, force_grouping=True)
    if not place.position:
        return News(_say("in_draw"), [how, _say("draw_so_far", crowd=crowd)])
    number = format_html("<strong>{}</strong>", number_format(place.position, force_grouping=True))
    details = [_outlook(queue, place.position, sale.starts_at)]
    if place.position > availability.unsold and not sale.hides_counts:
        details.append(_say("not_enough"))
    return News(_say("number", number=number, crowd=crowd), details)


def _outlook(queue: Queue, position: int, starts_at: datetime) -> SafeString:
    if queue.status != QueueStatus.ADMITTING:
        return _say(f"waits_{queue.status}", time=local_time(starts_at))
    minutes = math.ceil(position / queue.rate / 60)
    return _say("minutes" if minutes > 1 else "soon", count=number_format(minutes, force_grouping=True))


def _say(word: str, **facts: str) -> SafeString:
    """No fact is a user's text."""
    return mark_safe(str((WORDS | QUEUE_WORDS)[word]) % facts)
