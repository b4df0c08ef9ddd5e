import io
import json

import pytest
from django.core.management import CommandError, call_command

from shop.infra.locks import Lock, LockLost

from .rivals import until_waiting


def locks(*arguments):
    call_command("locks", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def test_it_lists_who_holds_what(name, rival):
    assert locks("list", name) == "No lock is held.\n"
    holders = {each: rival(each) for each in (f"{name}:{number}" for number in range(5))}
    tokens = {each: holder.do("acquire") for each, holder in holders.items()}
    assert {row["name"]: row["token"] for row in json.loads(locks("list", name, "--json"))} == tokens
    assert f":{holders[f'{name}:0'].pid} " in locks()


def test_a_name_cannot_write_to_the_terminal(name):
    with Lock(f"{name}\x1b[2J"):
        assert "\x1b" not in locks("list", name)


def test_forcing_a_lock_open_serves_the_next_waiter_and_the_holder_finds_out(name, rival):
    holder, waiter = rival(), rival()
    token = holder.do("acquire")
    waiter.begin("acquire")
    until_waiting(name, 1)
    assert str(token) in locks("release", name)
    assert waiter.result() > token
    with pytest.raises(LockLost):
        holder.do("release")
    assert waiter.do("owned")


@pytest.mark.parametrize(("arguments", "cause"), [(["release"], "which lock"), (["release", "free"], "not held")])
def test_it_says_why_it_cannot_force_a_lock(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        locks(*arguments)
