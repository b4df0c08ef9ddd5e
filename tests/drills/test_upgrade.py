"""The upgrade drill and its controls."""

import subprocess
from types import SimpleNamespace

import pytest

from deploy.local.errors import DevError
from deploy.local.places import ROOT
from loadtests.drills.witness import Answer, Witness
from loadtests.upgrade import checkouts, checks
from loadtests.upgrade.scene import Period


def drill(*arguments):
    try:
        checkouts.archive(ROOT, checkouts.COMMIT)
    except DevError as error:
        pytest.skip(str(error))
    return subprocess.run([ROOT / "dev", "drill", "upgrade", *arguments], capture_output=True, text=True)


@pytest.mark.long
@pytest.mark.timeout(2000)
def test_nothing_is_lost_in_either_way_of_upgrading():
    result = drill()
    assert (result.returncode, result.stdout.count("Passed.")) == (0, 2), result.stdout + result.stderr


@pytest.mark.long
@pytest.mark.timeout(2000)
@pytest.mark.parametrize(("without", "finding"), [("queue-pause", "lost place"), ("redis-data", "lost session")])
def test_the_drill_fails_when_something_is_left_out(without, finding):
    result = drill(f"--without={without}")
    assert (result.returncode, f"FAILED: {finding}" in result.stdout) == (1, True), result.stdout + result.stderr


@pytest.mark.parametrize("is_a_clone", [True, False])
def test_a_history_without_the_old_release_is_refused_with_the_way_on(tmp_path, is_a_clone):
    if is_a_clone:
        subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    with pytest.raises(DevError, match=f"starts from commit {checkouts.COMMIT}.*--unshallow"):
        checkouts.archive(tmp_path, checkouts.COMMIT)


@pytest.mark.parametrize(
    ("step", "status", "moment", "is_foretold"),
    [
        ("order", 0, 15, True),
        ("order", 503, 25, False),
        ("waiting page", 404, 35, True),
        ("waiting page", 404, 45, False),
        ("waiting page", 500, 35, False),
        ("order", 404, 35, False),
    ],
)
def test_only_the_failures_that_the_manual_foretells_are_excused(step, status, moment, is_foretold):
    answer = Answer(step, status, "", False, moment, moment + 1)
    scene = SimpleNamespace(witness=Witness([answer]), stopped=Period(10, 20), mixed=Period(30, 40))
    assert checks.failures(scene) == (([answer], []) if is_foretold else ([], [answer]))
