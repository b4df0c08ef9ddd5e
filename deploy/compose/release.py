#!/usr/bin/env python3
"""Put new code into service under compose, with no failed request. Run it in the checkout: see docs/compose.md.

New nodes start beside the old ones. Docker's DNS lists a container from before it listens until after it has gone, so
meanwhile NGINX is told the nodes' addresses. This needs the standard library alone.
"""

import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

NODES = ("web", "live")
NODES_FILE = "/etc/doorbuster/compose-nodes.conf"
IN_USE = "/tmp/nodes.conf"  # A link to that file, which NGINX's container makes as it starts.
DNS_SECONDS = 3  # Longer than NGINX keeps an answer.

Containers = dict[str, list[str]]


class Failed(Exception):
    pass


class Docker:
    """All that a release asks of Docker. The rehearsal has a stand-in for this class."""

    def build_and_prepare(self) -> None:
        _run("compose", "build")
        _run("compose", "run", "--rm", "--no-deps", "prepare")

    def containers(self, service: str) -> list[str]:
        """Also those that keep failing to start."""
        states = [f"--status={state}" for state in ("running", "restarting")]
        return _run("compose", "ps", "--all", "--quiet", *states, service, quietly=True).split()

    def address(self, container: str) -> str:
        form = "{{range .NetworkSettings.Networks}}{{.IPAddress}} {{end}}"
        return _run("inspect", f"--format={form}", container, quietly=True).split()[0]

    def scale(self, counts: dict[str, int]) -> None:
        """Add containers of the new image, leave the others alone, and wait until all are healthy."""
        scales = [f"--scale={service}={count}" for service, count in counts.items()]
        _run("compose", "up", "--detach", "--wait", "--no-deps", "--no-recreate", *scales, *counts)

    def remove(self, containers: Sequence[str]) -> None:
        _run("stop", *containers)  # Each has its `stop_grace_period`.
        _run("rm", *containers)

    def in_nginx(self, script: str) -> str:
        return _run("compose", "exec", "-T", "nginx", "sh", "-ec", script, quietly=True)

    def replace_the_rest(self) -> None:
        """The shop's other services. A job or a mail waits for those few seconds."""
        services = _run("compose", "config", "--services", quietly=True).split()
        rest = [each for each in services if each in ("worker", "tasks", "beat")]
        _run("compose", "up", "--detach", "--wait", "--no-deps", *rest)


def release(docker: Docker, say: Callable[[str], object] = print) -> None:
    old = {service: docker.containers(service) for service in NODES}
    if not (all(old.values()) and docker.containers("nginx")):
        raise Failed("the shop is not running. Start it with: docker compose up --build --detach --wait")
    docker.build_and_prepare()

    def added() -> Containers:
        return {service: [each for each in docker.containers(service) if each not in old[service]] for service in NODES}

    _send_requests_to(docker, old)
    try:
        say("Starting new nodes beside the old ones.")
        docker.scale({service: 2 * len(old[service]) for service in NODES})
        _send_requests_to(docker, added())
    except (Failed, KeyboardInterrupt):
        say("The new nodes did not start, so the old ones go on.")
        _send_requests_to(docker, old)
        _retire(docker, added())
        raise
    say("Stopping the old nodes.")
    _retire(docker, old)
    docker.replace_the_rest()


def _send_requests_to(docker: Docker, nodes: Containers) -> None:
    addresses = {service: [docker.address(each) for each in nodes[service]] for service in NODES}

    def by_address(line: re.Match[str]) -> str:
        service, port, options = line.groups()
        # The name stays, unused. Otherwise NGINX would be without nodes for a moment when it goes back to DNS.
        named = f"server {service}:{port} resolve {options} down;"
        return " ".join([named, *(f"server {address}:{port} {options};" for address in addresses[service])])

    text = re.sub(r"server (web|live):(\d+) resolve ([^;]*);", by_address, docker.in_nginx(f"cat {NODES_FILE}"))
    _reload(docker, "/tmp/release.conf", first=f"printf %s {shlex.quote(text)} > /tmp/release.conf")


def _retire(docker: Docker, nodes: Containers) -> None:
    if containers := [container for each in nodes.values() for container in each]:
        docker.remove(containers)
    time.sleep(DNS_SECONDS)
    _reload(docker, NODES_FILE)


def _reload(docker: Docker, file: str, first: str = "true") -> None:
    """Not by a bare signal, after which a mistake in a file would leave NGINX as it was, and nobody the wiser."""
    docker.in_nginx(f'{first}; ln -sf {file} {IN_USE}; nginx -e stderr -c "$CONFIGURATION" -s reload')
    time.sleep(1)


def _run(*arguments: str, quietly: bool = False) -> str:
    try:
        result = subprocess.run(["docker", *arguments], stdout=subprocess.PIPE if quietly else None, text=True)
    except OSError as error:
        raise Failed(f"docker cannot be run: {error}") from error
    if result.returncode:
        raise Failed(f"`docker {' '.join(arguments[:3])} …` failed.")
    return result.stdout or ""


if __name__ == "__main__":
    try:
        release(Docker())
    except Failed as failure:
        sys.exit(f"release: {failure}")
    print("Released.")
