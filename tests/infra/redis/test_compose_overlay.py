import re

from config.env import ROOT

BASE = (ROOT / "docker-compose.yml").read_text()
OVERLAY = (ROOT / "deploy" / "compose" / "sentinel.yml").read_text()


def test_the_overlay_moves_every_service_of_the_shop_to_sentinel():
    services = set(re.findall(r"(?m)^  ([\w-]+):\n    <<: \*shop$", BASE))
    assert "web" in services
    assert set(re.findall(r"(?m)^  ([\w-]+):\s+(?:<<: )?\*on-sentinel\b", OVERLAY)) == services


def test_the_overlay_runs_the_same_release_of_redis():
    assert re.findall(r"image: redis:\S+", OVERLAY) == re.findall(r"image: redis:\S+", BASE)
