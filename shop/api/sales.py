from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Router

from shop.infra.edge import shared_for_a_second
from shop.snapshots.reading import current_availability

from .schemas import SaleOut

router = Router(tags=["sales"])


@router.get("/sales/{slug}", auth=None, response=SaleOut)
def get_sale(request: HttpRequest, response: HttpResponse, slug: str) -> SaleOut:
    """The sale's state and stock, at most two seconds old. The WebSocket `/ws/sales/{slug}` sends the same."""
    availability, now = current_availability(slug), timezone.now()
    for name, value in shared_for_a_second(now, while_refilling=1).items():
        response[name] = value
    response["Sale-Version"] = availability.version(now)
    return SaleOut.of(availability, now)
