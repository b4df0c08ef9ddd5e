"""The shop's own processes, and the settings they run with."""

import json
import os
import re
import shutil
from pathlib import Path
from string import Template

from config import local_shop

from . import debugger, servers
from .gateway import addresses as gateway_addresses  # shop-only
from .gateway import program as gateway_program  # shop-only
from .places import ROOT, TOOLS, VENV
from .ports import HOST
from .program import Program, answers_http
from .stack import Stack, write_private

WEB_NODES = ("web-1", "web-2")
LIVE_NODES = ("live-1", "live-2")
BEATS = ("beat-1", "beat-2")
WORKERS = ("worker", "tasks")
CELERY = (*WORKERS, *BEATS)
MANAGE = [str(VENV / "bin" / "python"), str(ROOT / "manage.py")]


def settings(stack: Stack) -> dict[str, str]:
    demo = {"DJANGO_SETTINGS_MODULE": "config.settings", "DEMO_MODE": "on", "SITE_URL": stack.url}
    return {**demo, **stack.settings, **_addresses(stack)}


def lend_settings(stack: Stack) -> None:
    """To plain `manage.py` and to editors."""
    note = {
        "settings": settings(stack),
        "addresses": _addresses(stack),
        "tools": str(TOOLS / "bin"),
        "supervisor": [HOST, stack.port("supervisor")],
    }
    write_private(stack.data / local_shop.NOTE, json.dumps(note))


def environment(stack: Stack) -> dict[str, str]:
    """For a command that the user runs beside the stack, such as `manage.py dbshell`."""
    path = os.pathsep.join([str(VENV / "bin"), str(TOOLS / "bin"), os.environ.get("PATH", "")])
    return {**os.environ, **settings(stack), "PATH": path}


def programs(stack: Stack) -> list[Program]:
    celery = [str(VENV / "bin" / "celery"), "--app=config.celery", "--quiet"]
    own = [
        *(_node(stack, name, "config.gunicorn") for name in WEB_NODES),
        *(_node(stack, name, "config.gunicorn_live") for name in LIVE_NODES),
        Program("worker", [*celery, "worker", "--queues=pulse"]),
        Program("tasks", [*celery, "worker", "--exclude-queues=pulse", "--hostname=tasks@"]),
        *(Program(name, [*celery, "beat"]) for name in BEATS),
    ]
    for program in own:
        program.environment |= settings(stack)
        if program.name in WORKERS:
            program.environment["WORKER_METRICS_ADDRESS"] = f"{HOST}:{stack.port(program.name)}"
        if stack.watching:
            program.command = [VENV / "bin" / "python", "-m", "deploy.watch", *program.command]
            program.environment[debugger.LINK] = str(debugger_link(stack))
    own.append(gateway_program(stack))  # shop-only
    return [*own, _nginx(stack)]


def access_log(stack: Stack) -> Path:
    return stack.folder("nginx") / "access.log"


def debugger_link(stack: Stack) -> Path:
    return stack.data / "run" / "debugger"


def _addresses(stack: Stack) -> dict[str, str]:
    addresses = servers.addresses(stack)
    addresses |= gateway_addresses(stack)  # shop-only
    return addresses


def _node(stack: Stack, name: str, configuration: str) -> Program:
    port = stack.port(name)
    command: list[str | Path] = [VENV / "bin" / "gunicorn", f"--config=python:{configuration}", f"--bind={HOST}:{port}"]
    return Program(name, command, port=port, ready=answers_http(port, "/readyz"), stop_seconds=90)


def _nginx(stack: Stack) -> Program:
    folder = stack.folder("nginx")

    def servers_of(nodes: tuple[str, ...], options: str) -> str:
        return " ".join(f"server {HOST}:{stack.port(name)} {options};" for name in nodes)

    def web_upstreams() -> str:
        """Those of compose, with these nodes in them."""
        blocks = re.findall(r"(?m)^upstream \w+ +{ server web.*", (folder / "compose-nodes.conf").read_text())
        return re.sub(r"server \S+ resolve ([^;]+);", lambda found: servers_of(WEB_NODES, found[1]), "\n".join(blocks))

    def write_configuration() -> None:
        for shared in (ROOT / "deploy" / "nginx").glob("*.conf"):
            shutil.copyfile(shared, folder / shared.name)  # They include each other, which NGINX looks for here.
        text = Template((ROOT / "deploy" / "local" / "nginx.conf").read_text()).substitute(
            # Started as root, its workers would be nobody, who may not be able to reach this folder.
            user="" if os.geteuid() else "user root;",
            listen=f"{HOST}:{stack.port('nginx')}",
            web=web_upstreams(),
            live=servers_of(LIVE_NODES, "max_fails=0"),
            s3=f"{HOST}:{stack.port('s3')}",
        )
        (folder / "nginx.conf").write_text(text)

    return Program(
        "nginx",
        [TOOLS / "sbin" / "nginx", "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"],
        port=stack.port("nginx"),
        ready=answers_http(stack.port("nginx"), "/nginx-health"),
        stop_signal="QUIT",
        set_up=write_configuration,
    )
