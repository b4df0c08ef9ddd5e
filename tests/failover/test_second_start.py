"""Under Sentinel, a second start must not let a replica that is behind wipe the newest data."""

import pytest

from deploy.local import lifecycle, redis_servers
from deploy.local.redis_alone import start_redis, temporary_redis
from deploy.local.redis_process import ask
from deploy.local.redis_sentinel import SENTINELS
from deploy.local.supervisor import Supervisor
from loadtests.drills.sentinel import all_follow, roles
from tests.support.patience import wait_until


@pytest.fixture
def stack():
    with temporary_redis("sentinel") as stack:
        yield stack


def write_and_go_down(stack, server):
    wait_until(lambda: ask(stack.port(server), "SET", "newest", "kept"))
    lifecycle.down(stack)


def start_with_one_late(stack, late, *, seconds, sentinels_wait):
    """The late server starts once it has been replaced, or after so many seconds."""
    programs = {program.name: program for program in redis_servers.programs(stack)}
    dawdle = f'for _ in $(seq {seconds}); do grep -qs switch-master "$0" && break; sleep 1; done; exec "$@"'
    programs[late].command[:0] = ["/bin/sh", "-c", dawdle, Supervisor(stack).log(SENTINELS[0])]
    if not sentinels_wait:
        for name in SENTINELS:
            programs[name].after = ()
    Supervisor(stack).boot(list(programs.values()))
    Supervisor(stack).start(programs.values())


def test_a_primary_that_is_slow_to_start_keeps_its_data(stack):
    primary, replica = roles(stack)
    Supervisor(stack).stop([replica])
    write_and_go_down(stack, primary)
    start_with_one_late(stack, primary, seconds=5, sentinels_wait=True)
    assert [ask(stack.port(server), "GET", "newest") for server in roles(stack)] == [b"kept", b"kept"]


def test_control_sentinels_that_do_not_wait_for_it_promote_the_replica_that_is_behind(stack):
    primary, replica = roles(stack)
    Supervisor(stack).stop([replica])
    write_and_go_down(stack, primary)
    start_with_one_late(stack, primary, seconds=100, sentinels_wait=False)
    wait_until(lambda: all_follow(stack, replica))
    assert ask(stack.port(replica), "EXISTS", "newest") == 0


def test_a_failover_that_only_one_sentinel_wrote_down_still_counts_on_new_ports(stack):
    old_primary, new_primary = roles(stack)
    before = {file: file.read_text() for file in (stack.folder(name) / "role.conf" for name in SENTINELS[:2])}
    Supervisor(stack).stop([old_primary])
    wait_until(lambda: all_follow(stack, new_primary))
    write_and_go_down(stack, new_primary)
    for file, notes in before.items():
        file.write_text(notes)
    stack.ports.clear()
    start_redis(stack)
    assert [ask(stack.port(server), "GET", "newest") for server in roles(stack)] == [b"kept", b"kept"]
