"""Faults for the Redis processes of a local stack."""

import contextlib
import os
import signal

from deploy.local import redis_servers
from deploy.local.redis_process import ask
from deploy.local.redis_sentinel import SENTINELS, SERVERS, SERVICE
from deploy.local.supervisor import Supervisor
from tests.infra.locks.rivals import until


@contextlib.contextmanager
def frozen(stack, *names):
    pids = [Supervisor(stack).processes()[name]["pid"] for name in names]
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


def crash(stack, name):
    """Kill it with no time to tell anyone, and keep the supervisor from bringing it back."""
    supervisor = Supervisor(stack)
    pid = supervisor.processes()[name]["pid"]
    os.kill(pid, signal.SIGSTOP)
    supervisor._rpc.stopProcess(name, False)
    os.kill(pid, signal.SIGKILL)
    supervisor.stop([name])


def revive(stack):
    Supervisor(stack).start(redis_servers.programs(stack))


def roles(stack):
    """(primary, replica), once the Sentinels agree and the replica is following."""

    def settled():
        views = [ask(stack.port(name), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", SERVICE) for name in SENTINELS]
        for primary, replica in (SERVERS, SERVERS[::-1]):
            if all(view and int(view[1]) == stack.port(primary) for view in views):
                state = ask(stack.port(replica), "INFO", "replication") or {}
                return state.get("master_link_status") == "up" and (primary, replica)

    return until(settled, 90)


def cut_off(stack, replica):
    """It can no longer sign in to the primary. The Sentinels still reach it, and may promote it."""
    assert ask(stack.port(replica), "CONFIG SET", "masterauth", "wrong")
    assert ask(stack.port(replica), "CLIENT", "KILL", "TYPE", "master") == 1
