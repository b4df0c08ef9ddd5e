"""Tell the buyer, in their language. The mail goes to the outbox in the caller's transaction, and a worker sends it."""

from contextlib import AbstractContextManager

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from shop.catalog.money import format_money
from shop.infra.brand import Brand
from shop.infra.outbox import enqueue_mail
from shop.pages.links import links_for_mail

from .events import Kind, OrderEvent, in_commit
from .models import Order


@in_commit(Kind.PAID, Kind.SHIPPED, Kind.REFUNDED)
def write_mail(events: list[OrderEvent]) -> None:
    for event in events:
        order = Order.objects.select_related("customer", "address", "terms").get(id=event.order_id)
        with _buyers_language(order):
            subject, news = _words(event, order)
            mail_buyer(order, key=event.key, subject=subject % {"number": order.number}, news=news.strip())


def _words(event: OrderEvent, order: Order) -> tuple[str, str]:
    if event.kind == Kind.PAID:
        thanks = _("Thank you. We will write again when your order ships.")
        return _("Order %(number)s is paid"), f"{event.note} {thanks}"
    if event.kind == Kind.SHIPPED:
        return _("Order %(number)s has shipped"), _("Your order is on its way.")
    if not event.amount:
        return _("Order %(number)s is refunded"), str(event.note)
    money = _("%(amount)s is on its way back to you.") % {"amount": format_money(event.amount, order.currency)}
    return _("Order %(number)s: your payment is refunded"), f"{event.note} {money}"


def mail_refund(order: Order, *, key: str, reason: object, amount: int) -> None:
    """`reason` is a sentence, translated lazily."""
    with _buyers_language(order):
        subject = _("Order %(number)s: your payment is refunded") % {"number": order.number}
        money = _("%(amount)s is on its way back to you.") % {"amount": format_money(amount, order.currency)}
        mail_buyer(order, key=key, subject=subject, news=f"{reason} {money}")


def mail_buyer(order: Order, *, key: str, subject: str, news: str) -> None:
    if not (mailbox := order.customer.mailbox):
        return
    goods = [
        (_("%(quantity)s of %(name)s") % {"quantity": line.quantity, "name": line.name}, line.total)
        for line in order.lines.all()
    ]
    rows = [*goods, (_("Shipping"), order.shipping_fee), (_("Total"), order.total)]
    context = {
        "subject": subject,
        "news": news,
        "rows": [(name, format_money(amount, order.currency)) for name, amount in rows],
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
    )


def _buyers_language(order: Order) -> AbstractContextManager[None]:
    return translation.override(order.customer.language or settings.LANGUAGE_CODE)
