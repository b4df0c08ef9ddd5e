"""Mail about money that needs a person. Like all mail, it goes to the outbox in the caller's transaction."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from shop.accounts.models import User
from shop.catalog.money import format_money
from shop.infra.outbox import enqueue_mail
from shop.orders.mail import buyers_language, mail_buyer
from shop.orders.models import Order

from .gateways import Dispute
from .models import Refund

DISPUTES = {
    "open": "The buyer disputes {amount} with their bank. Answer in the gateway's dashboard before its deadline.",
    "won": "The dispute over {amount} has ended in the shop's favour.",
    "lost": "The dispute is lost, and {amount} has gone back to the buyer's bank.",
}


def tell_buyer_of_failure(order: Order, refund: Refund) -> None:
    with buyers_language(order):
        subject = _("Order %(number)s: a refund did not reach you") % {"number": order.number}
        news = _("Your bank did not take our refund of %(amount)s. We still owe it to you, and will be in touch.")
        news %= {"amount": format_money(refund.amount, order.currency)}
        mail_buyer(order, key=f"refund-failed:{refund.id}", subject=subject, news=news)


def tell_staff_of_failure(order: Order, refund: Refund) -> None:
    news = (
        f"A refund of {format_money(refund.amount, order.currency)} failed: {refund.failure}\n\n"
        "The shop still has the money. Refund it again, or agree on another way with the buyer."
    )
    _mail_staff(order, key=f"refund-failed-staff:{refund.id}", subject="a refund failed", news=news)


def tell_staff_of_dispute(order: Order, dispute: Dispute, *, key: str) -> None:
    news = DISPUTES[dispute.state].format(amount=format_money(dispute.amount, order.currency))
    _mail_staff(order, key=f"dispute-staff:{key}", subject=f"a dispute is {dispute.state}", news=news)


def _mail_staff(order: Order, *, key: str, subject: str, news: str) -> None:
    staff = User.objects.filter(is_staff=True, is_active=True)
    link = settings.SITE_URL + reverse("admin:orders_order_change", args=[order.id])
    enqueue_mail(
        key=key,
        to=[user.email for user in staff if user.has_perm("orders.refund_order")],
        subject=f"[{settings.SHOP_NAME}] {order}: {subject}",
        text=f"{news}\n\n{link}\n",
    )
