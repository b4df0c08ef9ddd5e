"""What each `./dev` command does. Each returns the exit status."""

import contextlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Collection
from typing import Any

import psutil

from . import application, debugger, interrupts, lifecycle
from .errors import DevError
from .places import COMMAND, IS_CLONE, ROOT
from .program import Program
from .stack import Stack, user_settings
from .supervisor import Supervisor

WELCOME = """
Doorbuster is running.

  Shop       {url}/
  Admin      {url}/admin/
  API docs   {url}/api/v1/docs
  Mail       http://localhost:{mail}/
  Logs       {command} logs --follow
"""
# shop-only: begin
WELCOME += """
  Shopper    shopper@example.com / doorbuster
  Merchant   merchant@example.com / doorbuster
"""
# shop-only: end
WATCH_SETTINGS = {"DEBUG": "on", "WEB_CONCURRENCY": "1", "DRAIN_SECONDS": "0"}


def up(*, detach: bool, watch: bool) -> int:
    stack = Stack.from_environment()
    if Supervisor(stack).is_running():
        if watch and not stack.watching:
            raise DevError(f"it is running already, without --watch. Run {COMMAND} down first.")
        lifecycle.resume(stack)
        _welcome(stack, f"It was running already. To change its settings, run {COMMAND} down first.")
        return 0
    stack.watching = watch
    lifecycle.up(stack, {"LOG_FORMAT": "plain"} | user_settings() | (WATCH_SETTINGS if watch else {}))
    if detach:
        _welcome(stack, f"Stop it with {COMMAND} down")
        return 0
    try:
        _welcome(stack, "Stop it with Ctrl-C")
        while Supervisor(stack).is_running():
            time.sleep(1)
    except KeyboardInterrupt:
        pass
    finally:
        lifecycle.down(stack)
    return 0


def down() -> int:
    lifecycle.down(Stack.from_environment())
    return 0


def reset(*, yes: bool) -> int:
    stack = Stack.from_environment()
    if not stack.is_saved():
        print(f"There is no shop in {stack.data}.")
    elif yes or _agrees(f"Erase the database, the sessions and every upload in {stack.data}?"):
        lifecycle.erase(stack)
        print(f"Erased. {COMMAND} up starts over.")
    else:
        raise DevError("nothing was erased. Answer y, or give --yes.")
    return 0


def logs(*, names: list[str], follow: bool, lines: int) -> int:
    stack = Stack.from_environment()
    if not stack.is_saved():
        raise DevError(f"there are no logs yet. Start the shop with {COMMAND} up")
    files = {name: Supervisor(stack).log(name) for name in lifecycle.programs(stack)}
    files["access"] = application.access_log(stack)
    _check_names(names, files)
    own = [program.name for program in application.programs(stack)]
    chosen = [str(files[name].relative_to(stack.data)) for name in names or own]
    os.chdir(stack.data)
    os.execvp("tail", ["tail", "-n", str(abs(lines)), *(["-F"] if follow else []), *chosen])


def ps(*, as_json: bool) -> int:
    stack = Stack.from_environment()
    supervisor = Supervisor(stack)
    processes = supervisor.processes() if supervisor.is_running() else {}
    programs = lifecycle.programs(stack) if processes else {}
    rows: list[dict[str, Any]] = [
        {
            "name": name,
            "pid": process["pid"] or None,
            "port": programs[name].port,
            "state": _state(process, programs[name]),
        }
        for name, process in processes.items()
    ]
    if as_json:
        print(json.dumps(rows))
    elif not rows:
        print("Nothing is running.")
    else:
        for row in [{column: column.upper() for column in rows[0]}, *rows]:
            print("".join(f"{value or '-':<16}" for value in row.values()).rstrip())
    return 0


def control(action: str, *, names: list[str]) -> int:
    stack = running_stack()
    programs = lifecycle.programs(stack)
    _check_names(names, programs)
    if action != "stop" and stack.settings != Stack.at(stack.data).settings:
        lifecycle.check_settings(stack)  # Before anything is stopped.
    if action in {"stop", "restart"}:
        Supervisor(stack).stop(names)
    if action in {"start", "restart"}:
        Supervisor(stack).start(programs[name] for name in names)
    return 0


def debug() -> int:
    stack = running_stack()
    if not stack.watching:
        raise DevError(f"breakpoint() comes here only in watch mode. Run {COMMAND} down, then {COMMAND} up --watch")
    return debugger.attach(application.debugger_link(stack))


def env() -> int:
    running_stack()
    for name, value in sorted(application.settings(Stack.from_environment()).items()):
        print(f"{name.upper()}={_quoted(value)}")
    return 0


def manage(arguments: list[str]) -> int:
    stack = Stack.from_environment()
    stack.settings |= _settings_of_this_command()
    if not Supervisor(stack).is_running():
        print(f"dev: the stack is not running, so the database is out of reach. See {COMMAND} up", file=sys.stderr)
    os.execve(application.MANAGE[0], [*application.MANAGE, *arguments], application.environment(stack))


def running_stack() -> Stack:
    stack = Stack.from_environment()
    if not Supervisor(stack).is_running():
        raise DevError(f"the stack is not running. Start it with {COMMAND} up")
    stack.settings |= _settings_of_this_command()
    return stack


def run_module(module: str, arguments: list[str]) -> int:
    """Run a module of the project to its end. After Ctrl-C it gets the time to stop what it started."""
    with lifecycle.watching_temporary_stacks() as watch:
        command = [sys.executable, "-P", "-m", module, *arguments]
        folder = ROOT if IS_CLONE else None  # A path in the arguments must not lead into the package.
        return interrupts.wait_for(subprocess.Popen(command, cwd=folder, env={**os.environ, **watch}))


def _state(process: dict[str, Any], program: Program) -> str:
    """In watch mode the supervisor sees only the watcher, which outlives code that does not load."""
    if process["statename"] == "RUNNING" and "deploy.watch" in program.command:
        with contextlib.suppress(psutil.Error):
            if not psutil.Process(process["pid"]).children():
                return "waiting"
    return str(process["statename"].lower())


def _quoted(value: str) -> str:
    """Only where it must be, and so that a shell and a reader of `.env` files agree."""
    if "'" in value:
        return '"' + re.sub(r'(["\\$`])', r"\\\1", value) + '"'
    return value and shlex.quote(value)


def _check_names(names: list[str], known: Collection[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise DevError(f"there is no process named {unknown[0]!r}. Choose from: {', '.join(known)}.")


def _agrees(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in {"y", "yes"}
    except EOFError:
        return False


def _settings_of_this_command() -> dict[str, str]:
    return {name: value for name, value in user_settings().items() if name in os.environ}


def _welcome(stack: Stack, last_line: str) -> None:
    print(WELCOME.format(url=stack.url, mail=stack.port("mail"), command=COMMAND))
    print(last_line, flush=True)
