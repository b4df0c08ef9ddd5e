"""A few drills, and a control. `./dev drill` runs the rest."""

import subprocess

import pytest

from deploy.local.places import ROOT


def drill(*arguments):
    return subprocess.run([ROOT / "dev", "drill", *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "strategy"),
    [("worker-killed", "atomic"), pytest.param("holder-frozen", "redis_lock", marks=pytest.mark.long)],
)
def test_a_sale_adds_up_after_a_fault(name, strategy):
    result = drill(name, f"--strategy={strategy}", "--seed=1")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "The audit is clean." in result.stdout


@pytest.mark.long
@pytest.mark.parametrize("name", ["redis-demoted", "postgres-demoted"])
def test_a_sale_goes_on_after_a_managed_failover(name):
    result = drill(name, "--seed=1")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.long
def test_a_drill_fails_without_the_lock_on_stock():
    result = drill("worker-killed", "--without=stock-lock", "--seed=1")
    assert (result.returncode, "FAILED: oversold" in result.stdout) == (1, True), result.stdout + result.stderr


def test_an_unknown_drill_is_refused_with_the_names():
    result = drill("meteor")
    assert result.returncode == 1
    assert "no drill named 'meteor'" in result.stderr
    assert "rolling-deploy" in result.stderr
