"""NGINX's files for one container, made from those that every other way of running the shop uses."""

import os
import re
import shutil
import socket
from collections.abc import Iterable
from pathlib import Path
from string import Template

from config.cores import usable_cores

SHARED = Path(__file__).resolve().parent.parent / "nginx"


class Configuration(Template):
    delimiter = "%"  # NGINX has its own use for "$".


def write_files(folder: Path, *, host: str, port: int, web: str, live: str, routers: Iterable[object]) -> Path:
    for shared in SHARED.glob("*.conf"):
        # `auto` would count the machine's cores, and not the container's.
        text = shared.read_text().replace("worker_processes auto;", f"worker_processes {usable_cores()};")
        (folder / shared.name).write_text(text)
    lanes = re.findall(r"(?m)^upstream \w+ +{ server web.*", (SHARED / "compose-nodes.conf").read_text())
    hosts = [host] if host else ["0.0.0.0", *(["[::]"] if socket.has_dualstack_ipv6() else [])]
    text = Configuration(Path(__file__).with_name("nginx.conf").read_text()).substitute(
        user="" if os.geteuid() else "user root;",  # Or its workers would be nobody, who cannot reach the folder.
        routers=" ".join(f"set_real_ip_from {network};" for network in routers),
        web="\n".join(lanes).replace("web:8000 resolve", web),
        live=live,
        listen=" ".join(f"listen {each}:{port} backlog=4096;" for each in hosts),
    )
    (folder / "nginx.conf").write_text(text)
    return folder / "nginx.conf"


def find_program() -> str | None:
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
