"""Send a buyer to the gateway, and take them back."""

from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from shop.infra import outbox
from shop.orders.models import Address, Order, Status
from shop.orders.refusals import WrongState
from shop.orders.steps import lock_order, pay_order
from shop.pages.links import TermsChanged, current_terms_id

from .calling import CannotPayNow, gateway_for_a_request
from .closing import close_page
from .gateways import PaymentRequest, get_gateway
from .models import Payment, State
from .settling import WrongCharge, settle


def start_payment(order: Order, address: Address, *, terms_seen: str | None = None) -> str:
    """Returns the page to send the buyer to. Asking again gives the same page.

    `terms_seen` is the id of the terms that the buyer was shown, or empty if there were none.
    """
    with transaction.atomic(durable=True):
        order = lock_order(order.id)
        if order.current_status != Status.HELD:
            raise WrongState(order.current_status, "paid for")
        terms_id = current_terms_id()
        if terms_seen not in {None, str(terms_id or "")}:
            raise TermsChanged
        if order.terms_id != terms_id:
            order.terms_id = terms_id
            order.save(update_fields=["terms"])
        address.order = order
        address.save()
        if order.total == 0:
            pay_order(order)
            return settings.SITE_URL + order.get_absolute_url()
        bill = {"amount": order.total, "currency": order.currency, "email": order.customer.mailbox}
        payment, _ = order.payments.get_or_create(state=State.OPEN, defaults={"gateway": get_gateway().name, **bill})

    if payment.url:
        return payment.url
    request = PaymentRequest(
        payment_id=payment.id,
        order_id=order.id,
        amount=payment.amount,
        currency=payment.currency,
        description=f"{settings.SHOP_NAME}: {order}",
        email=payment.email,
        return_url=settings.SITE_URL + reverse("back_from_gateway", args=[order.id]),
        expires_at=order.expires_at,
    )
    with gateway_for_a_request() as gateway:
        charge = gateway.start(request)
    # Not the state: a webhook may have come first.
    Payment.objects.filter(id=payment.id).update(reference=charge.reference, url=charge.url)
    order.refresh_from_db(fields=["status", "expires_at"])
    if order.current_status in {Status.CANCELLED, Status.EXPIRED}:
        # It ended during a slow call, and the closing job may have found no page to close yet.
        outbox.enqueue(close_page, key=f"close-late:{payment.id}", payment_id=str(payment.id))
        raise WrongState(order.current_status, "paid for")
    return charge.url or request.return_url  # It has no page if it was paid meanwhile.


def ask_about_payment(order: Order) -> None:
    """The buyer may be back before the webhook. If the gateway cannot say now, reconciliation will ask again."""
    payment = (
        order.payments.filter(state__in=[State.OPEN, State.CLOSED]).exclude(reference="").order_by("created_at").last()
    )
    if payment:
        with suppress(CannotPayNow, WrongCharge):
            with gateway_for_a_request() as gateway:
                charge = gateway.fetch(payment.reference)
            settle(charge)
