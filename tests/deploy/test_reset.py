import pytest

from deploy.local import lifecycle
from deploy.local.stack import Stack


@pytest.fixture
def used(dev):
    """The folders of a stack that has been run, beside one of the user's."""
    stack = Stack(dev.data)
    lifecycle.programs(stack)
    stack.save()
    for name in ("postgres", "holiday photos"):
        (stack.folder(name) / "precious").touch()
    return dev


@pytest.mark.parametrize("answer", ["", "\n", "no\n"])
def test_reset_erases_nothing_without_a_yes(used, answer):
    result = used.attempt("reset", typed=answer)
    assert (result.returncode, str(used.data) in result.stdout) == (1, True)
    assert (used.data / "postgres/precious").exists()


def test_reset_erases_the_shops_data_and_nothing_beside_it(used):
    assert "Erased" in used("reset", typed="y\n")
    assert {path.name for path in used.data.iterdir()} == {"holiday photos", "start.lock"}
    assert "There is no shop" in used("reset")
