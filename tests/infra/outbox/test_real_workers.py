"""The outbox with a real beat, workers, broker and mail server."""

from shop.infra.outbox import enqueue_mail
from shop.infra.outbox.models import OutboxMessage
from tests.support.patience import wait_until


def delivered():
    return OutboxMessage.objects.filter(state="done")


def test_messages_outlive_a_killed_worker_and_a_dead_broker(cluster):
    OutboxMessage.objects.create(key="halfway", handler="long_delivery", arguments={})
    cluster.beat()
    doomed = cluster.worker("relay_outbox", JOB_LEASE="3")
    wait_until(cluster.at_gate)
    cluster.kill(doomed)
    cluster.kill(cluster.broker)

    for number in range(20):
        enqueue_mail(key=f"mail:{number}", to=["buyer@example.com"], subject="Paid", text="Thanks")
    cluster.open_gate()
    cluster.worker("relay_outbox", DATABASE_POOL_SIZE="1")
    cluster.start_broker()

    wait_until(lambda: delivered().count() == 21)
    assert cluster.effects("long_delivery") == ["halfway", "halfway"]
    assert delivered().filter(handler="send_mail", attempts=1).count() == 20
