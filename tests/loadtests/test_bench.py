"""The benchmark and the labs run to their end, and count what they say they count. Nothing here judges a speed."""

import json
import os
import subprocess

import pytest

from deploy.local.places import ROOT
from loadtests.bench.__main__ import BENCHMARKS
from loadtests.bench.buyers import Rush


def dev(*arguments):
    return subprocess.run([ROOT / "dev", *arguments], capture_output=True, text=True)


def test_a_rate_and_a_percentile_count_only_the_status_asked_for():
    run = Rush(seconds=2, waits={201: [0.01 * n for n in range(1, 101)], 503: [9] * 50})
    assert (run.rate_of(201), run.per_second) == (50, 75)
    assert (run.milliseconds(50, 201), run.milliseconds(99)) == (510, 9000)


@pytest.mark.parametrize("name", BENCHMARKS)
def test_a_benchmark_loads_before_any_shop_has_given_it_settings(name):
    bare = {key: os.environ[key] for key in ("PATH", "HOME")}
    result = subprocess.run([ROOT / "dev", "bench", name, "--help"], env=bare, capture_output=True, text=True)
    assert result.stdout.startswith(f"usage: ./dev bench {name}"), result.stderr


@pytest.mark.long
def test_the_benchmark_writes_reports_that_the_planner_reads(tmp_path):
    result = dev("bench", "--strategy=atomic", "--runs=1", "--seconds=0.5", "--flood=300", f"--output={tmp_path}")
    assert result.returncode == 0, result.stdout + result.stderr

    report = json.loads((tmp_path / "bench.json").read_text())
    assert [each["audit_is_clean"] for each in report["speeds"] + report["overloads"]] == [True] * 9
    assert report["costs"]["atomic"]["refusal"]["statements"] < 0.5 < report["costs"]["atomic"]["order"]["statements"]
    assert (tmp_path / "bench.html").read_text().count("<svg") == 2
    assert "orkers" in dev("manage", "capacity", f"--bench={tmp_path / 'bench.json'}", "--shoppers=1000").stdout


@pytest.mark.long
@pytest.mark.parametrize("name", ["sessions", "double-spend", "cron"])
def test_a_lab_shows_the_wrong_way_failing_and_ours_holding(name):
    result = dev("lab", name)
    assert result.returncode == 0, result.stdout + result.stderr
