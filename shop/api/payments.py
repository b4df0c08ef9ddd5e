from uuid import UUID

from ninja import Router

from shop.infra.refusals import Invalid
from shop.orders.addresses import AddressForm
from shop.orders.models import Address, Order
from shop.orders.steps import find_order
from shop.payments import starting
from shop.pricing import correcting
from shop.pricing.discounts import guess_code

from .auth import SignedIn
from .schemas import AddressChange, AddressIn, OrderOut, PaymentIn, PaymentOut

router = Router(tags=["payments"])


@router.post("/orders/{uuid:order_id}/payments", response=PaymentOut)
def start_payment(request: SignedIn, order_id: UUID, body: PaymentIn) -> PaymentOut:
    """Give the shipping address and any code, and get the gateway's page. The same total gives the same page."""
    order = find_order(order_id=order_id, customer_id=request.user.pk)
    address = _checked(body.address, order)
    if body.discount_code:
        guess_code(request, order, body.discount_code)
    url = starting.start_payment(order, address, discount_code=body.discount_code, total_seen=body.total)
    return PaymentOut(url=url)


@router.post("/orders/{uuid:order_id}/address", response=OrderOut)
def correct_address(request: SignedIn, order_id: UUID, body: AddressChange) -> OrderOut:
    """Change a paid order's address, until it is with the warehouse, if its total stays the same."""
    order = find_order(order_id=order_id, customer_id=request.user.pk)
    correcting.correct_address(order_id=order_id, address=_checked(body.address, order))
    return OrderOut.of(find_order(order_id=order_id, customer_id=request.user.pk))


def _checked(address: AddressIn, order: Order) -> Address:
    form = AddressForm(address.model_dump(), sale=order.sale, instance=getattr(order, "address", None))
    if not form.is_valid():
        raise Invalid({f"address.{field}": str(problems[0]) for field, problems in form.errors.items()})
    checked: Address = form.instance
    return checked
