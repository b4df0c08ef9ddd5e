"""The gateway's files, read by their own programs."""

import json
import shutil

from deploy.checkers import checker
from deploy.local.places import ROOT
from tests.production import files

COMPOSE = ["docker-compose.yml", "deploy/compose/production.yml", "deploy/compose/staging.yml"]


def test_compose_adds_a_gateway_with_the_shops_settings_and_no_port(tmp_path):
    for name in COMPOSE:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, tmp_path / name)
    (tmp_path / ".env").write_text("POSTGRES_PASSWORD=own\nSTAGING_MODE=on\n")
    command = [checker("docker-compose"), *(f"--file={name}" for name in COMPOSE), "config", "--format=json"]
    services = json.loads(files.run(*command, cwd=tmp_path, env={}).stdout)["services"]
    assert {services[name]["environment"]["STAGING_MODE"] for name in ("staging-gateway", "web", "worker")} == {"on"}
    assert "ports" not in services["staging-gateway"]


def test_the_schema_of_kubernetes_accepts_the_gateway():
    files.run(checker("kubernetes-validate"), "--strict", ROOT / "deploy" / "staging" / "gateway.yaml")
