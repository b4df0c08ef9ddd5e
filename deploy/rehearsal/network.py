"""A network like Docker's, cut off from the machine's: an address for each container, and DNS on 127.0.0.11."""

import itertools
import os
import subprocess
from typing import Any

from .images import SCRATCH
from .steps import run

RESOLVER = "127.0.0.11"


class Network:
    def __init__(self) -> None:
        """From here on, this process plays the Docker host."""
        os.unshare(os.CLONE_NEWNET)
        run("mount", "--mkdir", "-t", "tmpfs", "tmpfs", "/run/netns")
        run("ip", "link", "set", "lo", "up")
        # Without an address of its own, a bridge borrows a container's, and packets are lost each time it changes.
        run("ip", "link", "add", "name", "compose", "address", "02:42:ac:12:00:01", "up", "type", "bridge")
        run("ip", "address", "add", "172.18.0.1/24", "dev", "compose")
        self._numbers = itertools.count(2)
        self._hosts = SCRATCH / "hosts"
        self._hosts.mkdir()
        self.addresses: dict[str, str] = {}
        self._helpers: dict[str, list[subprocess.Popen[bytes]]] = {}

    def join(self, name: str, service: str, ports: list[dict[str, Any]]) -> None:
        number = next(self._numbers)
        address, cable = f"172.18.0.{number}", f"veth{number}"
        self.addresses[name] = address
        run("ip", "netns", "add", name)
        run("ip", "link", "add", cable, "up", "master", "compose", "type", "veth", "peer", "eth0", "netns", name)
        for words in ("link set lo up", "link set eth0 up", f"address add {address}/24 dev eth0"):
            run("ip", "-n", name, *words.split())
        (self._hosts / name).write_text(f"{address} {service}\n")
        dns = ["dnsmasq", "--keep-in-foreground", "--conf-file=/dev/null", "--pid-file", "--user=root", "--no-resolv"]
        dns += ["--no-hosts", "--local=//", f"--hostsdir={self._hosts}", f"--listen-address={RESOLVER}"]
        forwards = [_publish(port, address) for port in ports]
        self._helpers[name] = [subprocess.Popen(each) for each in ([*self.enter(name), *dns], *forwards)]

    def leave(self, name: str) -> None:
        (self._hosts / name).unlink()
        for helper in self._helpers.pop(name):
            helper.kill()
            helper.wait()
        run("ip", "netns", "delete", name)

    @staticmethod
    def enter(name: str) -> list[str]:
        return ["/usr/bin/nsenter", f"--net=/run/netns/{name}"]


def _publish(port: dict[str, Any], address: str) -> list[str]:
    outside = f"TCP-LISTEN:{port['published']},bind={port['host_ip']},fork,reuseaddr"
    return ["socat", outside, f"TCP:{address}:{port['target']}"]
