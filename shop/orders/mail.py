"""Tell the buyer, in their language. The mail goes to the outbox in the caller's transaction, and a worker sends it."""

from contextlib import AbstractContextManager
from uuid import UUID

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from shop.catalog.money import format_money
from shop.infra.brand import Brand
from shop.infra.compiled import compiled
from shop.infra.outbox import enqueue_mail
from shop.pages.links import links_for_mail

from .events import Kind, OrderEvent, in_commit
from .models import Order, OrderQuerySet, lines_of


@in_commit(Kind.PAID, Kind.SHIPPED, Kind.REFUNDED, Kind.CANCELLED)
def write_mail(events: list[OrderEvent]) -> None:
    for event in events:
        if event.kind == Kind.CANCELLED and not event.note:  # They did it themselves.
            continue
        [order] = _with_buyer(order_id=event.order_id)
        with buyers_language(order):
            subject, news = _words(event, order)
            subject %= {"number": order.number}
            # Staff ship and refund by the thousand, but whoever has just paid is waiting.
            urgent = event.kind == Kind.PAID or order.paid_at is None
            mail_buyer(order, key=event.key, subject=subject, news=news.strip(), urgent=urgent)


@compiled(Order, "customer", "address", "terms")
def _with_buyer(*, order_id: UUID) -> OrderQuerySet:
    return Order.objects.filter(id=order_id)


def _words(event: OrderEvent, order: Order) -> tuple[str, str]:
    if event.kind == Kind.PAID:
        thanks = _("Thank you. We will write again when your order ships.")
        return _("Order %(number)s is paid"), f"{event.note} {thanks}"
    if event.kind == Kind.SHIPPED:
        return _("Order %(number)s has shipped"), _("Your order is on its way.") + f" {event.note}"
    if event.kind == Kind.CANCELLED:
        return _("Order %(number)s is cancelled"), str(event.note)
    if not event.amount:
        return _("Order %(number)s is refunded"), str(event.note)
    money = _("%(amount)s is on its way back to you.") % {"amount": format_money(event.amount, order.currency)}
    return _("Order %(number)s: your payment is refunded"), f"{event.note} {money}"


def mail_buyer(order: Order, *, key: str, subject: str, news: str, urgent: bool = False) -> None:
    if not (mailbox := order.customer.mailbox):
        return
    if order.is_test:
        news = _("This order was paid with a test card, and no money has moved.") + f" {news}"
    context = {
        "subject": subject,
        "news": news,
        "rows": _rows(order),
        "total": _("Total"),
        "order": order,
        "address": getattr(order, "address", None),
        "link": settings.SITE_URL + order.get_absolute_url(),
        "brand": Brand.current(),
        "pages": links_for_mail(order.terms),
    }
    enqueue_mail(
        key=key,
        to=[mailbox],
        subject=f"[{settings.SHOP_NAME}] {subject}",
        text=render_to_string("orders/mail.txt", context),
        html=render_to_string("orders/mail.html", context),
        urgent=urgent,
    )


def _rows(order: Order) -> list[tuple[str, str]]:
    named = order.sum_lines
    rows = [
        *(
            (_("%(quantity)s of %(name)s") % {"quantity": line.quantity, "name": line.name}, line.total)
            for line in lines_of(order_id=order.id)
        ),
        *((each.name, each.amount) for each in named if not each.included),
        (_("Total"), order.total),
        *((each.name, each.amount) for each in named if each.included),
        *([(_("Refunded"), order.refunded)] if order.refunded else []),
        *([(_("Tax within that"), order.refunded_tax)] if order.refunded_tax else []),
    ]
    return [(name, format_money(amount, order.currency)) for name, amount in rows]


def buyers_language(order: Order) -> AbstractContextManager[None]:
    return translation.override(order.customer.language or settings.LANGUAGE_CODE)
