import json

from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.urls import path

TAKE_ONE = """
    UPDATE inventory_stock SET available = available - 1 WHERE available > 0 AND offer_id = (
        SELECT offer.id FROM sales_offer AS offer JOIN catalog_variant AS variant ON variant.id = variant_id
        WHERE sku = %s
    )
"""


def take_one(request: HttpRequest, slug: str) -> JsonResponse:
    with connection.cursor() as cursor:
        cursor.execute(TAKE_ONE, [json.loads(request.body)["lines"][0]["sku"]])
        response = JsonResponse({"id": ""}, status=201 if cursor.rowcount else 409)
    response["Content-Length"] = len(response.content)
    return response


urlpatterns = [path("api/v1/sales/<slug>/orders", take_one)]
