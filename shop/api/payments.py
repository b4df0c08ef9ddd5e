from uuid import UUID

from ninja import Router

from shop.infra.refusals import Invalid
from shop.orders.addresses import AddressForm
from shop.orders.steps import find_order
from shop.payments import starting

from .auth import SignedIn
from .schemas import PaymentIn, PaymentOut

router = Router(tags=["payments"])


@router.post("/orders/{uuid:order_id}/payments", response=PaymentOut)
def start_payment(request: SignedIn, order_id: UUID, body: PaymentIn) -> PaymentOut:
    """Give the shipping address, and get the gateway's page. Asking again gives the same page."""
    order = find_order(order_id=order_id, customer_id=request.user.pk)
    form = AddressForm(body.address.model_dump(), sale=order.sale)
    if not form.is_valid():
        raise Invalid({f"address.{field}": str(problems[0]) for field, problems in form.errors.items()})
    return PaymentOut(url=starting.start_payment(order, form.instance))
