"""Tell the buyer. The mail is written to the outbox in the caller's transaction, and sent by a worker."""

from django.conf import settings
from django.template.loader import render_to_string

from shop.catalog.money import format_money
from shop.infra.outbox import enqueue_mail

from .models import Order


def mail_buyer(order: Order, *, key: str, subject: str, news: str) -> None:
    rows = [*((str(line), line.total) for line in order.lines.all()), ("Shipping", order.shipping_fee)]
    context = {
        "subject": subject,
        "news": news,
        "rows": [(name, format_money(amount, order.currency)) for name, amount in [*rows, ("Total", order.total)]],
        "address": getattr(order, "address", None),
        "link": settings.SITE_URL + order.get_absolute_url(),
        "shop_name": settings.SHOP_NAME,
    }
    enqueue_mail(
        key=key,
        to=[order.customer.email],
        subject=f"[{settings.SHOP_NAME}] {subject}",
        text=render_to_string("orders/mail.txt", context),
        html=render_to_string("orders/mail.html", context),
    )
