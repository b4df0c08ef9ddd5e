import json
import re
import shutil
import subprocess

import pytest

from config import gunicorn
from deploy.checkers import checker
from deploy.local.places import ROOT
from deploy.local.ports import free_port

from . import files

FILES = ["docker-compose.yml", "deploy/compose/production.yml"]


def configuration(folder, dot_env):
    for name in FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / name)
    (folder / ".env").write_text(dot_env)
    command = [checker("docker-compose"), *(f"--file={name}" for name in FILES), "--profile=*", "config"]
    return subprocess.run([*command, "--format=json"], cwd=folder, env={}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    example = (ROOT / "deploy" / "production.env.example").read_text()
    result = configuration(tmp_path_factory.mktemp("shop"), f"{example}POSTGRES_PASSWORD=own\nDEMO_MODE=on\n")
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


def test_production_has_none_of_the_demos_parts_or_secrets(project):
    services = project["services"]
    assert services.keys() == {"nginx", "web", "live", "worker", "tasks", "beat", "prepare", "postgres", "redis"}
    assert "demo-" not in json.dumps(services)
    for service in (each for each in services.values() if "build" in each):
        assert service["environment"]["DEMO_MODE"] == "off"
        assert service["environment"]["SITE_URL"] == "https://shop.example.com"
        assert service["environment"]["DATABASE_URL"] == "postgres://shop:own@postgres:5432/shop?sslmode=disable"


def test_only_nginx_is_published(project):
    ports = [(name, port["published"]) for name, each in project["services"].items() for port in each.get("ports", [])]
    assert ports == [("nginx", "80"), ("nginx", "443")]


def test_the_databases_password_has_no_default(tmp_path):
    assert "POSTGRES_PASSWORD" in configuration(tmp_path, "POSTGRES_PASSWORD=\n").stderr


def test_every_process_has_a_health_check_and_a_node_has_time_to_drain(project):
    services = project["services"]
    for name in ("web", "live"):
        assert services[name]["healthcheck"]["test"][-1] == "/readyz"
        grace = int(re.fullmatch(r"(\d+)s", services[name]["stop_grace_period"])[1])
        assert grace > float(files.default_of("DRAIN_SECONDS")) + gunicorn.graceful_timeout
    for name in ("worker", "tasks", "beat"):
        assert services[name]["healthcheck"]["test"] == ["CMD", "python", "-m", "shop.infra.jobs.alive"]


def test_nginx_accepts_its_configuration(project, tmp_path):
    files.make_certificate(tmp_path)
    name = project["services"]["nginx"]["environment"]["CONFIGURATION"].rpartition("/")[2]
    (tmp_path / "nodes.conf").symlink_to("compose-nodes.conf")
    ports = {"listen 80;": f"listen 127.0.0.1:{free_port()};", "listen 443 ": f"listen 127.0.0.1:{free_port()} "}
    files.run(*files.nginx_command(name, tmp_path, ports), "-t")
