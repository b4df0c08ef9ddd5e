import os
import signal
import subprocess
import sys
import time

import pytest

from deploy.local.ports import HOST, free_port
from shop.infra.jobs import alive
from tests.support.patience import wait_until


def probe(process):
    """With no settings at all."""
    command = [sys.executable, "-m", "shop.infra.jobs.alive", str(process.pid)]
    return subprocess.run(command, env={}, capture_output=True, text=True)


def age(process):
    """As if it had given no sign for too long."""
    [path] = wait_until(lambda: list(alive.folder().glob(f"{alive.PREFIX}{process.pid}-*")))
    os.utime(path, (long_ago := time.time() - alive.STUCK_AFTER - 1, long_ago))


def gives_a_sign(process):
    age(process)
    return wait_until(lambda: alive.silences()[process.pid] < alive.STUCK_AFTER)


@pytest.mark.long
def test_workers_and_beats_are_alive_with_their_servers_away_but_not_when_frozen_or_dead(cluster):
    cluster.kill(cluster.broker)
    nowhere = f"postgres://{HOST}:{free_port()}/shop"
    both = [cluster.worker("tick", WORKER_CONCURRENCY="1", DATABASE_URL=nowhere), cluster.beat(DATABASE_URL=nowhere)]
    wait_until(lambda: all(each.pid in alive.silences() for each in both) and "broker_away" in cluster.log())
    assert all(map(gives_a_sign, both))

    cluster.start_broker()
    wait_until(lambda: "pulse_failed" in cluster.log())
    assert all(map(gives_a_sign, both))
    for process in both:
        assert probe(process).returncode == 0
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        age(process)
        assert "stuck" in probe(process).stderr
        cluster.kill(process)
        assert probe(process).returncode == 1
