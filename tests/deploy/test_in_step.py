"""Facts that are written in two files agree."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from deploy.local.install import TOOL_PINS
from deploy.local.places import ROOT

GROUPS = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
COMPOSE = (ROOT / "docker-compose.yml").read_text()


def pins(file):
    return re.findall(r"^([\w.-]+)==(\S+)(.*(?:\n +#.*)*)", (ROOT / file).read_text(), flags=re.MULTILINE)


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("requirements.txt", GROUPS["shop"]),
        ("requirements-dev.txt", GROUPS["dev"]),
    ],
)
def test_every_dependency_is_pinned_within_its_range(file, wanted):
    for requirement in map(Requirement, wanted):
        versions = [version for name, version, _ in pins(file) if name == canonicalize_name(requirement.name)]
        assert versions, f"{file} lacks {requirement}. Run ./dev pin"
        assert all(version in requirement.specifier for version in versions), f"{requirement}: run ./dev pin"


def test_no_pin_outlives_its_dependency():
    direct = {name for name, _, why in pins("requirements.txt") if "pyproject.toml" in why}
    assert direct == {canonicalize_name(Requirement(each).name) for each in GROUPS["shop"]}


def test_compose_hands_on_every_setting():
    documented = set(re.findall(r"^# ([A-Z][A-Z0-9_]+)=", (ROOT / ".env.example").read_text(), flags=re.MULTILINE))
    known = set(re.findall(r"\b[A-Z][A-Z0-9_]+(?=:)", COMPOSE))
    assert documented - known == {"DATA_DIR", "REDIS_TOPOLOGY"}, "Add it to x-settings in docker-compose.yml"


@pytest.mark.parametrize("pin", TOOL_PINS)
def test_compose_and_dev_run_the_same_releases(pin):
    name, release = pin.replace("postgresql", "postgres").replace("-server", "").split("=")
    images = COMPOSE + (ROOT / "Dockerfile").read_text()
    assert re.search(rf"(image: |IMAGE=)(\w+/)?{name}:v?{re.escape(release)}\b", images)
