"""Tell those in line, in their language.

Each kind has a handler of its own, and so a queue of its own: 100,000 of one kind hold up no other mail.
The words are written on delivery, so the outbox holds no address, and an account erased meanwhile gets nothing.
"""

import uuid
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from datetime import datetime

from django.conf import settings
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import dateformat, timezone, translation
from django.utils.translation import gettext as _

from shop.accounts.models import User
from shop.infra import outbox
from shop.infra.brand import Brand
from shop.orders.models import Order, Status
from shop.pages.links import links_for_mail
from shop.sales.models import Sale

from .models import Entry, EntryQuerySet, Reminder, State

UNSUBSCRIBING = "entries.unsubscribe"  # The salt of a token that names a customer, and can do nothing else.


def tell(handler: Callable[..., None], entry_ids: Iterable[int]) -> None:
    """In the transaction that changes the entries. One that is called off and entered again can end twice."""
    change = uuid.uuid4().hex
    outbox.enqueue_many(handler, {f"entry:{each}:{change}": {"entry_id": each} for each in entry_ids})


@outbox.handler
def mail_offer(message: outbox.Message, *, entry_id: int) -> None:
    entry, order = _entries().get(pk=entry_id), Order.objects.get(entry=entry_id)
    with _language_of(entry.customer):
        facts = {"name": entry.offer.variant.full_name, "time": _time(order.expires_at)}
        subject = _("You have won the raffle for %(name)s") if entry.ticket else _("It is your turn for %(name)s")
        if order.current_status == Status.EXPIRED:  # Mail was held up for all that time.
            news = _("We held %(name)s for you until %(time)s, and that time has run out.")
        else:
            news = _(
                "We are holding %(name)s for you until %(time)s. Pay by then, or it goes to the next person in line. "
                "If you do not want it, cancel the order."
            )
        _send(message, entry.customer, subject % facts, news % facts, _("See your order"), order.get_absolute_url())


@outbox.handler
def mail_line_over(message: outbox.Message, *, entry_id: int) -> None:
    entry = _entries().filter(pk=entry_id, order=None).first()
    if entry is None or entry.is_unsettled:  # It was called off before the draw, and they have since entered again.
        return
    with _language_of(entry.customer):
        facts = {"name": entry.offer.variant.full_name}
        subject = _("The raffle for %(name)s is over") if entry.ticket else _("Your wait for %(name)s is over")
        path = reverse("entry", args=[entry.sale.slug])
        _send(message, entry.customer, subject % facts, why_over(entry), _("See your entry"), path)


def why_over(entry: Entry) -> str:
    """For an entry that was never offered a unit."""
    if entry.state == State.LEFT:
        return _("You have left the line.")
    if entry.state == State.REMOVED:
        return _("The shop has cancelled your entry. You have not been charged.")
    if entry.state == State.PASSED_OVER:
        return _("Your turn came, but you had reached this sale's limit or could not order, so the next person had it.")
    if entry.offer.withdrawn_at:
        return _("This has been withdrawn from the sale. You have not been charged.")
    if entry.ticket and not entry.place:
        return _("The raffle was called off before the draw. You have not been charged.")
    if entry.ticket:
        return _("You did not win this time. You have not been charged.")
    return _("The waiting list closed before your turn came. You have not been charged.")


@outbox.handler
def mail_reminder(message: outbox.Message, *, reminder_id: int) -> None:
    coming = Reminder.objects.filter(sale__in=Sale.objects.published().unfinished())
    if not (reminder := coming.select_related("sale", "customer").filter(pk=reminder_id).first()):
        return
    sale, customer = reminder.sale, reminder.customer
    with _language_of(customer):
        facts = {"name": sale.name, "time": _time(sale.starts_at)}
        subject = _("%(name)s opens %(time)s") % facts
        news = _("You asked us to remind you: %(name)s opens %(time)s.") % facts
        stop = reverse("unsubscribe", args=[signing.Signer(salt=UNSUBSCRIBING).sign(str(customer.pk))])
        _send(message, customer, subject, news, _("See the sale"), sale.get_absolute_url(), unsubscribe=stop)


def customer_of(token: str) -> int | None:
    """Whom an unsubscribing link was made for."""
    try:
        return int(signing.Signer(salt=UNSUBSCRIBING).unsign(token))
    except signing.BadSignature:
        return None


def _entries() -> EntryQuerySet:
    return Entry.objects.select_related("customer", "sale", "offer__variant__product")


def _language_of(customer: User) -> AbstractContextManager[None]:
    return translation.override(customer.language or settings.LANGUAGE_CODE)


def _time(moment: datetime) -> str:
    return dateformat.format(timezone.localtime(moment), "j M Y, H:i T")


def _send(
    message: outbox.Message, customer: User, subject: str, news: str, label: str, path: str, *, unsubscribe: str = ""
) -> None:
    if not (customer.is_active and (address := customer.mailbox)):
        return
    stop = unsubscribe and settings.SITE_URL + unsubscribe
    context = {"subject": subject, "news": news, "label": label, "link": settings.SITE_URL + path, "unsubscribe": stop}
    context_of_all = {**context, "brand": Brand.current(), "pages": links_for_mail()}
    outbox.send_mail(
        message,
        to=[address],
        subject=" ".join(f"[{settings.SHOP_NAME}] {subject}".split()),
        text=render_to_string("entries/mail.txt", context_of_all),
        html=render_to_string("entries/mail.html", context_of_all),
        # RFC 8058: the mail program's own button posts to it.
        headers={"List-Unsubscribe": f"<{stop}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
        if stop
        else {},
    )
