"""The whole shop on Sentinel, selling under `redis_lock`, loses its primary."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from deploy.local.lifecycle import temporary_stack
from deploy.local.redis_process import ask
from deploy.local.redis_sentinel import SERVERS
from deploy.local.supervisor import Supervisor
from loadtests.drills.sentinel import cut_off, revive, roles
from loadtests.processes import crash
from shop.infra.locks import store
from tests.support.patience import soon, wait_until
from tests.support.running_shop import RunningShop, answers

pytestmark = pytest.mark.long

STOCK, BUYERS = 150, 200


@pytest.fixture(scope="module")
def shop():
    settings = {"REDIS_TOPOLOGY": "sentinel", "CHECKOUT_STRATEGY": "redis_lock", "WEB_CONCURRENCY": "1"}
    with temporary_stack(settings) as stack:
        yield RunningShop(stack)


def run(shop, code):
    result = shop.manage("shell", "--no-imports", "-c", code)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


class Crowd:
    """Each buyer repeats their request for as long as it is answered 503."""

    def __init__(self, shop, sale):
        self.shop, self.sale = shop, sale
        self.refused, self.sold_at = [], []
        self.go_home = threading.Event()

    def buy(self, token):
        while (response := self.shop.order(self.sale, token, key="only")).status_code == 503:
            self.refused.append(response)
            if self.go_home.wait(0.1):
                break
        if response.ok:
            self.sold_at.append(time.monotonic())
        return response


@pytest.mark.parametrize("replica_is_cut_off", [False, True], ids=["replica in step", "replica cut off"])
def test_sales_go_on_and_add_up_after_the_primary_is_killed(shop, replica_is_cut_off):
    stack = shop.stack
    revive(stack)
    primary, replica = roles(stack)
    sale = shop.demo_sale(stock=STOCK, buyers=BUYERS)
    # Sessions that never reached the replica would be lost with the primary, which is not what is tested here.
    ask(stack.port(primary), "SET", "last", sale.sale)
    soon(lambda: ask(stack.port(replica), "GET", "last") == sale.sale.encode())
    if replica_is_cut_off:
        offer = run(shop, "from shop.inventory.models import Stock; print(Stock.objects.latest('pk').pk)")
        *_, counter = store.keys(f"stock:{offer}")
        cut_off(stack, replica)
        # As if the primary's clock were a day ahead, so that the replica's tokens will be behind the fence.
        assert ask(stack.port(primary), "SET", counter, str(int((time.time() + 86400) * 1e6)))

    crowd = Crowd(shop, sale)
    with ThreadPoolExecutor(8) as threads:
        try:
            buying = [threads.submit(crowd.buy, token) for token in sale.tokens]
            soon(lambda: len(crowd.sold_at) >= 20)
            crash(stack, primary)
            assert len(crowd.sold_at) < STOCK
            responses = [each.result(timeout=120) for each in buying]
        finally:
            crowd.go_home.set()

    assert answers(responses)[201] + answers(responses)[200] == STOCK
    assert answers(responses)["all_held"] == BUYERS - STOCK
    assert crowd.refused
    assert all("Retry-After" in response.headers for response in crowd.refused)
    shop.assert_clean_audit(sale, told=responses)
    pause = max(later - earlier for earlier, later in itertools.pairwise(sorted(crowd.sold_at)))
    assert pause < 10
    wait_until(
        lambda: "pong" in run(shop, "from config.celery import app; print(app.control.ping(limit=1))"), seconds=90
    )


def test_a_node_starts_while_redis_is_down(shop):
    shop.stop(*SERVERS)
    shop.restart("web-1")
    assert "redis_not_warmed" in Supervisor(shop.stack).log("web-1").read_text()
