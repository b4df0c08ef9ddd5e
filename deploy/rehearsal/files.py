"""The container files, as their own tools read them."""

import json
import shutil
from pathlib import Path
from typing import Any

from deploy.checkers import checker
from deploy.local import places

from .images import SCRATCH
from .steps import expect, run

SHOP = "http://localhost:8800"

# As an editor on Windows saves it, and with an address that the demo must not follow.
DOT_ENV = '\ufeffSHOP_NAME="Corner Shop" # Ours\r\nPORT=8800\r\nDATABASE_URL=postgres://elsewhere.invalid/shop\r\n'
SHELL = {"WEB_CONCURRENCY": "1", "WORKER_CONCURRENCY": "1", "DRAIN_SECONDS": "1"}
SHELL["CHECKOUT_STRATEGY"] = "redis_lock"  # shop-only


def awkward_clone() -> Path:
    """A copy of the checkout that only its owner can read, with settings of its own."""
    clone = SCRATCH / "a clone"
    shutil.copytree(places.ROOT, clone, ignore=shutil.ignore_patterns(".local", ".git", ".venv", ".*_cache"))
    (clone / ".env").write_bytes(DOT_ENV.encode())
    run("chmod", "-R", "go=", clone)
    return clone


def lint_dockerfile(clone: Path) -> None:
    run(checker("hadolint"), clone / "Dockerfile")
    expect("hadolint accepts the Dockerfile", True)


def read_services(clone: Path) -> dict[str, Any]:
    """What `docker compose config` makes of the file, the shell and `.env`."""
    command: list[str | Path] = [checker("docker-compose"), f"--file={clone / 'docker-compose.yml'}", "--profile=*"]
    for overlay in (clone / "deploy" / "compose").glob("*.yml"):
        run(*command, f"--file={overlay}", "config", "--quiet", environment=SHELL | {"POSTGRES_PASSWORD": "any"})
    services: dict[str, Any] = json.loads(run(*command, "config", "--format=json", environment=SHELL))["services"]
    addresses = {port.get("host_ip") for service in services.values() for port in service.get("ports", [])}
    expect("compose accepts its files, and publishes on loopback only", addresses == {"127.0.0.1"}, addresses)
    return services
