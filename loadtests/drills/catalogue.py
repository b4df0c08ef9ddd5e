"""The drills, what each may cost shoppers, and the guards that can be taken away."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from loadtests.processes import start

from . import faults
from .scene import Scene


@dataclass(frozen=True)
class Drill:
    fault: Callable[[Scene], None]
    touches_stock: bool = True  # So it is worth running under each strategy.
    goes_unnoticed: bool = False  # No request may fail.
    stops_nodes: bool = False  # Otherwise liveness must hold.
    signs_out: bool = False
    loses_replays: bool = False  # Redis may lose a request's key just as its node dies. See docs/checkout.md.
    fails_probes: bool = False  # They must pass again afterwards.
    redis: str = "single"
    seconds_an_offer: float = 1

    @property
    def name(self) -> str:
        return self.fault.__name__.replace("_", "-")

    @property
    def summary(self) -> str:
        return str(self.fault.__doc__)


SINGLE_FAULTS = [
    Drill(faults.rolling_deploy, touches_stock=False, goes_unnoticed=True, stops_nodes=True, seconds_an_offer=1.5),
    Drill(faults.worker_killed, stops_nodes=True),
    Drill(faults.node_killed, stops_nodes=True),
    Drill(faults.holder_frozen),
    Drill(faults.redis_restarted),
    Drill(faults.redis_wiped, signs_out=True),
    Drill(faults.sentinel_failover, redis="sentinel"),
    Drill(faults.postgres_killed),
    Drill(faults.postgres_frozen),
    Drill(faults.celery_killed, touches_stock=False, goes_unnoticed=True),
    Drill(faults.storage_down, touches_stock=False, goes_unnoticed=True),
    Drill(faults.gateway_slow, touches_stock=False),
]
# Each leaves the shop on another server, which the other faults would not know.
FAILOVERS = [Drill(faults.redis_demoted, fails_probes=True), Drill(faults.postgres_demoted, fails_probes=True)]


def mix(scene: Scene) -> None:
    """All but the two demotions, in an order that --seed decides, each before the shop is over the last."""
    for drill in scene.dice.sample(SINGLE_FAULTS, len(SINGLE_FAULTS)):
        time.sleep(scene.dice.uniform(0, 3))
        start(scene.stack, "redis", "redis-replica", "beat-1")  # An earlier fault may have left them dead.
        print(f"  {drill.name}", flush=True)
        drill.fault(scene)


MIX = Drill(mix, stops_nodes=True, signs_out=True, loses_replays=True, redis="sentinel", seconds_an_offer=3)
DRILLS = {drill.name: drill for drill in (*SINGLE_FAULTS, *FAILOVERS, MIX)}

# The settings that take each away.
GUARDS = {
    "stock-lock": {"CHECKOUT_STRATEGY": "loadtests.unlocked.Unlocked"},
    "job-transaction": {"DRILL_TALLY_AS_SWEEP": "on"},
}
