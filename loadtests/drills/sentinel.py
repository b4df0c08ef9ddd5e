"""The Redis servers of a local stack under Sentinel."""

from deploy.local import redis_servers
from deploy.local.redis_process import ask
from deploy.local.redis_sentinel import SENTINELS, SERVERS, SERVICE
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from loadtests.waiting import wait_for


def roles(stack: Stack) -> tuple[str, str]:
    """(primary, replica), once the Sentinels agree and the replica is following."""

    def settled() -> tuple[str, str] | None:
        for primary, replica in (SERVERS, SERVERS[::-1]):
            if all_follow(stack, primary):
                state = ask(stack.port(replica), "INFO", "replication") or {}
                return (primary, replica) if state.get("master_link_status") == "up" else None
        return None

    return wait_for("the Sentinels to agree", settled, 90)


def all_follow(stack: Stack, server: str) -> bool:
    """Whether every Sentinel names it as the primary."""
    views = [ask(stack.port(name), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", SERVICE) for name in SENTINELS]
    return all(view and int(view[1]) == stack.port(server) for view in views)


def revive(stack: Stack) -> None:
    Supervisor(stack).start(redis_servers.programs(stack))


def cut_off(stack: Stack, replica: str) -> None:
    """It can no longer sign in to the primary. The Sentinels still reach it, and may promote it."""
    assert ask(stack.port(replica), "CONFIG SET", "masterauth", "wrong")
    assert ask(stack.port(replica), "CLIENT", "KILL", "TYPE", "master") == 1
