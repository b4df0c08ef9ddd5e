"""What each `./dev` command does. Each returns the exit status."""

import json
import os
import signal
import subprocess
import sys
import time

from . import application, interrupts, lifecycle
from .errors import DevError
from .install import ROOT, UV, UV_SETTINGS
from .stack import Stack, user_settings
from .supervisor import Supervisor

WELCOME = """
Doorbuster is running.

  Shop       {url}/
  Admin      {url}/admin/
  API docs   {url}/api/v1/docs
  Mail       http://localhost:{mail}/
  Logs       {logs}

  Shopper    shopper@example.com / doorbuster
  Merchant   merchant@example.com / doorbuster
"""


def up(*, detach: bool) -> int:
    stack = Stack.from_environment()
    if Supervisor(stack).is_running():
        lifecycle.resume(stack)
        _welcome(stack, "It was running already. To change its settings, run ./dev down first.")
        return 0
    lifecycle.up(stack, user_settings())
    if detach:
        _welcome(stack, "Stop it with ./dev down")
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


def ps(*, as_json: bool) -> int:
    stack = Stack.from_environment()
    supervisor = Supervisor(stack)
    processes = supervisor.processes() if supervisor.is_running() else {}
    programs = lifecycle.programs(stack) if processes else {}
    rows = [
        {
            "name": name,
            "pid": process["pid"] or None,
            "port": programs[name].port,
            "state": process["statename"].lower(),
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
    if unknown := [name for name in names if name not in programs]:
        raise DevError(f"there is no process named {unknown[0]!r}. Choose from: {', '.join(programs)}.")
    if action != "stop" and stack.settings != Stack.at(stack.data).settings:
        lifecycle.check_settings(stack)  # Before anything is stopped.
    if action in {"stop", "restart"}:
        Supervisor(stack).stop(names)
    if action in {"start", "restart"}:
        Supervisor(stack).start(programs[name] for name in names)
    return 0


def manage(arguments: list[str]) -> int:
    stack = Stack.from_environment()
    stack.settings |= _settings_of_this_command()
    if not Supervisor(stack).is_running():
        print("dev: the stack is not running, so the database is out of reach. See ./dev up", file=sys.stderr)
    os.execve(application.MANAGE[0], [*application.MANAGE, *arguments], application.environment(stack))


def test(arguments: list[str]) -> int:
    # The tests choose their own settings: the user's could change what they prove.
    chosen = user_settings()
    for name in chosen:
        os.environ.pop(name, None)
    os.environ["ENV_FILE"] = os.devnull
    with lifecycle.temporary_servers({"REDIS_TOPOLOGY": chosen.get("REDIS_TOPOLOGY", "single")}) as stack:
        return run_module("pytest", arguments, application.environment(stack))


def lint() -> int:
    environment = application.environment(Stack.from_environment())
    checks = [
        ["ruff", "check", ".", "dev"],
        ["ruff", "format", "--check", ".", "dev"],
        ["mypy"],
        ["lint-imports", "--no-logo"],
    ]
    return max(subprocess.run(check, cwd=ROOT, env=environment).returncode for check in checks)


def pin() -> int:
    compile_ = [str(UV), "pip", "compile", "--quiet", "--universal", "--python-version=3.12"]
    environment = {**os.environ, **UV_SETTINGS, "UV_CUSTOM_COMPILE_COMMAND": "./dev pin"}
    runtime = ["pyproject.toml", "--output-file=requirements.txt"]
    tools = ["--group=dev", "--constraints=requirements.txt", "--no-annotate", "--output-file=requirements-dev.txt"]
    return max(subprocess.run(compile_ + each, cwd=ROOT, env=environment).returncode for each in (runtime, tools))


def running_stack() -> Stack:
    stack = Stack.from_environment()
    if not Supervisor(stack).is_running():
        raise DevError("the stack is not running. Start it with ./dev up")
    stack.settings |= _settings_of_this_command()
    return stack


def run_module(module: str, arguments: list[str], environment: dict[str, str] | None = None) -> int:
    """Run a module of the project to its end. After Ctrl-C it gets the time to stop what it started."""
    with lifecycle.watching_temporary_stacks() as watch:
        command = [sys.executable, "-m", module, *arguments]
        process = subprocess.Popen(command, cwd=ROOT, env={**(environment or os.environ), **watch})
        try:
            return process.wait()
        except KeyboardInterrupt as interrupt:
            if not interrupts.came_from_the_terminal(interrupt):
                process.send_signal(signal.SIGINT)
            return process.wait()


def _settings_of_this_command() -> dict[str, str]:
    return {name: value for name, value in user_settings().items() if name in os.environ}


def _welcome(stack: Stack, last_line: str) -> None:
    print(WELCOME.format(url=stack.url, mail=stack.port("mail"), logs=stack.folder("logs")))
    print(last_line, flush=True)
