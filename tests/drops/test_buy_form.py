from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.selling import make_buyer, make_sale


@pytest.mark.parametrize("hides", [False, True])
def test_trying_quantities_before_the_opening_does_not_give_a_hidden_count_away(hides, client):
    make_sale(stock=7, limit=None, hides_counts=hides, starts_at=timezone.now() + timedelta(hours=1))
    client.force_login(make_buyer())
    pages = [client.post("/sales/drop/buy/?sku=A", {"key": "k", "quantity": quantity}) for quantity in (7, 8)]
    assert [page.status_code for page in pages] == [409, 409]
    assert ["not that many left" in page.text for page in pages] == [False, not hides]


def test_a_stranger_is_sent_to_sign_in_only_for_a_sale_that_is_published(client):
    make_sale(stock=1)
    make_sale("secret", stock={"B": 1}, published_at=None)
    statuses = [client.get(f"/sales/{slug}/buy/?sku=B").status_code for slug in ("drop", "secret", "nothing")]
    assert statuses == [302, 404, 404]
