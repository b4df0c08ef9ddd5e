"""A provider's failover: the old primary stays up as a replica, and only later does the address lead to the new one."""

import contextlib
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import psycopg

from deploy.local import lifecycle, postgres
from deploy.local.places import TOOLS
from deploy.local.ports import HOST, free_port
from deploy.local.redis_alone import temporary_redis
from deploy.local.redis_process import ask
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from loadtests.waiting import wait_for


class Endpoint(contextlib.ExitStack):
    """Stands in for a name in DNS: a change of target moves new connections, and leaves open ones where they are."""

    def __init__(self) -> None:
        super().__init__()
        self.target = 0

    def listen(self, port: int, *, target: int) -> None:
        self.target, listener = target, self.enter_context(socket.create_server((HOST, port)))
        self.callback(listener.shutdown, socket.SHUT_RDWR)  # Closing alone would not end `accept`.
        threading.Thread(target=self._accept, args=[listener], daemon=True).start()

    def _accept(self, listener: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._join, args=[listener.accept()[0]], daemon=True).start()

    def _join(self, client: socket.socket) -> None:
        with client, contextlib.suppress(OSError), socket.create_connection((HOST, self.target)) as server:
            (back := threading.Thread(target=_pump, args=(server, client), daemon=True)).start()
            _pump(client, server)
            back.join()


def _pump(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


@dataclass
class Failover:
    swap_roles: Callable[[], None]
    endpoint: Endpoint
    old_port: int  # Where the old primary is after the swap.
    new_port: int

    def move_address(self) -> None:
        self.endpoint.target = self.new_port


@contextlib.contextmanager
def managed_redis(stack: Stack) -> Iterator[Failover]:
    """Gives the stack's Redis a replica."""
    with temporary_redis() as spare, Endpoint() as endpoint:
        address, old, new = stack.port("redis"), free_port(), spare.port("redis")
        assert ask(address, "CONFIG SET", "repl-diskless-sync-delay", "0")
        assert ask(address, "CONFIG SET", "port", str(old))  # Its clients stay connected.
        endpoint.listen(address, target=old)
        assert ask(new, "CONFIG SET", "appendonly", "no")  # It would refuse to stop while it writes its first file.
        assert ask(new, "REPLICAOF", HOST, str(old))
        wait_for("the replica", lambda: (ask(new, "INFO", "replication") or {}).get("master_link_status") == "up")

        def swap_roles() -> None:
            assert ask(old, "FAILOVER", "TO", HOST, str(new))
            wait_for("the swap", lambda: (ask(old, "INFO", "replication") or {}).get("master_link_status") == "up")

        yield Failover(swap_roles, endpoint, old, new)


@contextlib.contextmanager
def managed_postgres(stack: Stack) -> Iterator[Failover]:
    """Gives the stack's PostgreSQL a standby."""
    with lifecycle.temporary() as spare, Endpoint() as endpoint:
        spare.password = stack.password
        copying = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", f"--pgdata={spare.data / 'postgres'}"]
        subprocess.run([TOOLS / "bin" / "pg_basebackup", f"--dbname={postgres.url(stack)}", *copying], check=True)
        Supervisor(spare).boot([postgres.program(spare)])
        Supervisor(spare).start([postgres.program(spare)])
        moved = replace(stack, ports=stack.ports | {"postgres": free_port()})

        def swap_roles() -> None:
            wait_for("the standby", lambda: _ask(stack, "SELECT bool_or(state = 'streaming') FROM pg_stat_replication"))
            Supervisor(stack).stop(["postgres"])  # It first sends the standby all that it has.
            assert _ask(spare, "SELECT pg_promote()")
            (stack.data / "postgres" / "standby.signal").touch()
            with (stack.data / "postgres" / "postgresql.auto.conf").open("a") as file:
                print(f"primary_conninfo = '{postgres.url(spare)}'", file=file)
            Supervisor(stack).start([postgres.program(moved)])
            endpoint.listen(stack.port("postgres"), target=moved.port("postgres"))

        yield Failover(swap_roles, endpoint, moved.port("postgres"), spare.port("postgres"))


def _ask(stack: Stack, query: str) -> bool:
    with psycopg.connect(postgres.url(stack), autocommit=True, options="-c statement_timeout=0") as connection:
        return connection.execute(query.encode()).fetchall() == [(True,)]
