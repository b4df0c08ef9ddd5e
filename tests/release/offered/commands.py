"""The commands of manage.py and ./dev, with their flags."""

import subprocess
import sys

from django.core.management import BaseCommand, get_commands, load_command_class

from config.env import ROOT
from deploy.local import command_line
from tests.release.flags import flags


def facts():
    of_every_command = BaseCommand().create_parser("manage.py", "")._option_string_actions
    for name, app in get_commands().items():
        if app.startswith("shop."):
            parser = load_command_class(app, name).create_parser("manage.py", name)
            yield from flags(f"manage.py {name}", parser, but=of_every_command)
    for fact in flags("./dev", command_line.parser()):
        if not any(fact.startswith(f"./dev {name} ") for name in command_line.PASS_THROUGH):
            yield fact

    # Benchmarks set up Django and the environment as they load, so they get a process of their own.
    command = [sys.executable, "-m", "tests.release.load_test_flags"]
    yield from subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
