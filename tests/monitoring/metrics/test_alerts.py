"""The rules on made-up series. tests/stack/test_metrics.py tries them on real ones."""

import re
import subprocess

from tests.support.prometheus import MONITORING, program


def test_each_alert_fires_on_a_bad_night_and_none_on_a_good_one():
    command = [program("promtool"), "test", "rules", "alerts.test.yml"]
    result = subprocess.run(command, cwd=MONITORING, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    declared = re.findall(r"- alert: (\w+)", (MONITORING / "alerts.yml").read_text())
    assert set(re.findall(r'alertname="(\w+)"', (MONITORING / "alerts.test.yml").read_text())) == set(declared)
