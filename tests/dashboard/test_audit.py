import io
import uuid

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from shop.inventory.models import Stock, StockAdjustment
from shop.orders.models import Order, OrderLine
from shop.sales.models import Sale
from tests.support.selling import buy, differences, make_buyers, make_sale

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def orders():
    make_sale(stock=3)
    return [buy(buyer) for buyer in make_buyers(2)]


TAMPERING = {
    "stock says 2 available": lambda order: Stock.objects.update(available=F("available") + 1),
    "stock says 1 sold": lambda order: Stock.objects.update(held=1, sold=1),
    "stock says 0 held": lambda order: Stock.objects.all().delete(),
    "oversold": lambda order: StockAdjustment.objects.update(units=1),
    "the recount says 1": lambda order: order.delete(),
    "stock says 2 held": lambda order: Order.objects.filter(id=order.id).update(status="cancelled"),
    "over the limit": lambda order: Order.objects.update(customer=order.customer_id),
    "its total is 1,": lambda order: Order.objects.update(total=1),
    "come to 5": lambda order: OrderLine.objects.update(price=5),
    "0 lines": lambda order: order.lines.all().delete(),
}


@pytest.mark.parametrize("finding", TAMPERING)
def test_the_audit_fails_on_rows_that_were_tampered_with(orders, finding):
    call_command("audit", stdout=io.StringIO())
    TAMPERING[finding](orders[0])
    with pytest.raises(CommandError) as failure:
        call_command("audit", stdout=(output := io.StringIO()))
    assert failure.value.returncode == 1
    assert finding in output.getvalue()


def test_the_audit_compares_what_buyers_were_told_both_ways(orders, tmp_path):
    phantom = uuid.uuid4()
    (told := tmp_path / "told").write_text(f"{orders[0].id}\n{phantom}\n")
    with pytest.raises(CommandError):
        call_command("audit", told=str(told), stdout=(output := io.StringIO()))
    assert f"{phantom}: a buyer was told of it" in output.getvalue()
    assert f"{orders[1].id}: there is a row" in output.getvalue()


def test_one_sale_can_be_audited_alone(orders):
    make_sale("other", stock={"B": 1})
    Order.objects.update(total=1)
    call_command("audit", sale="other", stdout=io.StringIO())
    with pytest.raises(CommandError, match="no sale"):
        call_command("audit", sale="none")


def test_lowering_the_limit_mid_sale_is_no_difference():
    make_sale(stock=3, limit=3)
    buy(make_buyers(1)[0], 3)
    Sale.objects.update(limit=1)
    assert differences() == []
