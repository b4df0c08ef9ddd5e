import socket
from pathlib import Path

import pytest

from config.settings import METRIC_READINGS
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from shop.monitoring.metrics.sharing import PREFIX, remove_abandoned
from tests.support.monitoring import TOKEN, scrape
from tests.support.patience import wait_until
from tests.support.processes import running_gunicorn


@pytest.mark.skipif(not Path("/dev/shm").is_dir(), reason="It looks for the node's folder there.")
def test_a_node_is_scraped_while_its_servers_hang_and_its_files_are_swept_once_it_is_killed(tmp_path):
    with socket.create_server((HOST, 0)) as silent:
        address, port = f"{HOST}:{silent.getsockname()[1]}", free_port()
        roles = enumerate(("STATE", "CACHE", "BROKER", "LOCK"))
        settings = {f"REDIS_{role}_URL": f"redis://{address}/{number}" for number, role in roles}
        settings |= {"DATABASE_URL": f"postgres://shop@{address}/shop", "REDIS_TIMEOUT": "0.1", "MONITOR_TOKEN": TOKEN}
        with running_gunicorn(tmp_path / "log", port, **settings) as master:
            wait_until(answers_http(port, "/livez"))
            metrics = scrape(f"http://{HOST}:{port}")
            assert (metrics.values("reading_ok"), metrics.values("outbox_depth")) == ([0] * len(METRIC_READINGS), [])
            assert (metrics("workers"), metrics.values("lock_losses_total")) == (1, [0])

            [folder] = Path("/dev/shm").glob(f"{PREFIX}{master.pid}-*")
            remove_abandoned(folder.parent)
            assert folder.exists()
    wait_until(lambda: remove_abandoned(folder.parent) or not folder.exists())
