"""However `./dev` ends, nothing that it started stays behind."""

import os
import subprocess

import psutil
import pytest

from deploy.local import redis_servers
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from tests.support.patience import wait_until

from .terminal import still_alive

# A test with a server of its own, which never gets to its clean-up.
STUCK_TEST = """
import pathlib, tempfile, time
from deploy.local import lifecycle, redis_servers
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor

def test_stuck():
    stack = Stack(pathlib.Path(tempfile.mkdtemp(prefix=lifecycle.temporary_prefix())))
    Supervisor(stack).boot(redis := redis_servers.programs(stack))
    Supervisor(stack).start(redis)
    print("now", "stuck", flush=True)
    time.sleep(200)
"""


@pytest.mark.parametrize("moment", ["run/supervisord.conf", "postgres*", "run/s3.pid"])
def test_ctrl_c_during_start_up_leaves_nothing_running(dev, moment):
    with dev.in_a_terminal("up") as terminal:
        wait_until(lambda: any(dev.data.glob(moment)), f"{moment} is there")
        assert dev.processes()
        terminal.press_ctrl_c()
        terminal.press_ctrl_c()
        assert terminal.exit_status() == 130
        assert "Traceback" not in terminal.screen
    wait_until(lambda: not dev.processes(), "nothing is left", seconds=20)


@pytest.mark.long
def test_ctrl_c_during_the_tests_leaves_nothing_running(dev, tmp_path):
    (stuck := tmp_path / "test_stuck.py").write_text(STUCK_TEST)
    with dev.in_a_terminal("test", "--capture=no", str(stuck), TMPDIR=str(dev.data)) as terminal:
        terminal.wait_for("now stuck")
        processes = dev.processes()
        assert [process.name() for process in processes].count("redis-server") == 2
        terminal.press_ctrl_c()
        assert terminal.exit_status() != 0
    assert not still_alive(processes)
    assert not list(dev.data.iterdir())


def test_down_ends_what_a_killed_supervisor_left(dev):
    supervisor = Supervisor(stack := Stack(dev.data))
    supervisor.boot(programs := redis_servers.programs(stack))
    supervisor.start(programs)
    redis = psutil.Process(supervisor.processes()["redis"]["pid"])
    redis.parent().kill()
    wait_until(lambda: not supervisor.is_running(), "the supervisor has gone")
    assert still_alive([redis])
    dev("down")
    assert not still_alive([redis])


def test_down_spares_a_process_that_only_inherited_an_old_number(dev):
    (folder := dev.data / "run").mkdir()
    with subprocess.Popen(["sleep", "200"]) as stranger:
        (folder / "redis.json").touch()
        (folder / "redis.pid").write_text(str(stranger.pid))
        os.utime(folder / "redis.pid", (0, 0))
        dev("down")
        spared = stranger.poll() is None
        stranger.kill()
    assert spared
