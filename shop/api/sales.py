from django.http import HttpRequest
from ninja import Router

from shop.orders.availability import current_availability

from .schemas import SaleOut

router = Router(tags=["sales"])


@router.get("/sales/{slug}", auth=None, response=SaleOut)
def get_sale(request: HttpRequest, slug: str) -> SaleOut:
    """The sale's state and stock, at most two seconds old."""
    return SaleOut.of(current_availability(slug))
