from shop.infra.outbox.delivery import deliver_due
from shop.infra.outbox.models import OutboxMessage
from shop.payments.refunding import refund_order
from tests.infra.jobs.cluster import cluster  # noqa: F401
from tests.support.patience import wait_until
from tests.warehouse.conftest import receiver, sale, till  # noqa: F401
from tests.warehouse.orders import bought


def test_a_real_worker_finds_the_listener_and_tries_again(till, sale, receiver, cluster):  # noqa: F811
    receiver.status, order = 503, bought(till)
    cluster.beat()
    cluster.worker("relay_outbox", WORKER_CONCURRENCY="1", WAREHOUSE_URL=receiver.url)
    wait_until(lambda: receiver.calls)
    receiver.status = 200
    wait_until(OutboxMessage.objects.filter(handler="send_to_warehouse", state="done").first)
    assert [headers["Idempotency-Key"] for headers, _ in receiver.calls][:2] == [str(order.id)] * 2


def test_an_order_that_is_refunded_first_is_not_sent(till, sale, receiver, monkeypatch):  # noqa: F811
    monkeypatch.setenv("WAREHOUSE_URL", receiver.url)
    refund_order(order_id=bought(till).id)
    deliver_due()
    assert (receiver.calls, OutboxMessage.objects.get(handler="send_to_warehouse").state) == ([], "done")
