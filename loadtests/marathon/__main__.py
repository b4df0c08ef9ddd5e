"""`./dev drill marathon [options]`."""

import argparse
import json
import logging
import os
import random
import shutil
import time
from collections import Counter
from typing import Any

import django

from deploy.local import application, lifecycle
from deploy.local.places import COMMAND, REPORTS
from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor
from loadtests.drills.running import SETTINGS

OWN_SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "loadtests.marathon.settings",
    "CHECKOUT_STRATEGY": "loadtests.marathon.by_sale.BySale",
    "REDIS_TOPOLOGY": "sentinel",
}
# The settings that take each away.
GUARDS = {
    "stock-lock": {"CHECKOUT_STRATEGY": "loadtests.unlocked.Unlocked"},
    "exact-total": {"MARATHON_WITHOUT": "exact-total"},
    "line-order": {"MARATHON_WITHOUT": "line-order"},
}
MOST_SHOWN = 40


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(prog=f"{COMMAND} drill marathon", description="Many sales under random faults.")
    options.add_argument("--sales", type=_positive, default=100, metavar="N")
    options.add_argument("--seed", type=int, default=random.randrange(10_000), help="repeats a run's random choices")
    options.add_argument("--without", choices=GUARDS, help="take a guard away, to see the marathon fail")
    return options


def main(arguments: list[str]) -> int:
    options = parser().parse_args(arguments)
    print(f"marathon of {options.sales} sales, seed {options.seed}", flush=True)
    began = time.monotonic()
    with lifecycle.temporary_stack(SETTINGS | OWN_SETTINGS | GUARDS.get(options.without, {})) as stack:
        os.environ.update(application.environment(stack))
        django.setup()
        logging.disable()  # This process meets the outages too.
        from .running import Marathon  # It needs Django.

        marathon, findings = Marathon(stack, sales=options.sales, seed=options.seed), ["The drill itself broke."]
        try:
            findings = marathon.run()
        finally:
            if findings:
                _keep(stack, options.seed, marathon.evidence or {"history": marathon.history.told}, findings)
    print(*_summary(marathon.evidence), f"It took {time.monotonic() - began:.0f} s.", sep="\n")
    print(*(f"FAILED: {each}" for each in findings[:MOST_SHOWN]) if findings else ["Nothing is wrong."], sep="\n")
    return int(bool(findings))


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def _summary(evidence: dict[str, Any]) -> list[str]:
    def counted(names: Any) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in Counter(names).most_common())

    history = evidence["history"]
    repeats = [bool(each["failures"]) for each in history if "failures" in each]
    return [
        f"Sales: {counted(each['kind'] for each in evidence['plans'])}.",
        f"Faults: {counted(each['name'] for each in history if each['step'] == 'fault') or 'none'}.",
        f"Requests: {len(repeats):,}, of which {sum(repeats):,} had to be repeated.",
        f"Orders: {counted(each['status'] for each in evidence['orders'])}.",
        f"Entries: {counted(each['state'] for each in evidence['entries']) or 'none'}.",
        " ".join(f"{kind.title()}: {len(evidence[kind]):,}." for kind in ("charges", "mails", "events")),
    ]


def _keep(stack: Stack, seed: int, evidence: dict[str, Any], findings: list[str]) -> None:
    folder = REPORTS / "drills" / f"marathon-{seed}-{time.strftime('%Y%m%d-%H%M%S')}"
    shutil.copytree(Supervisor(stack).log("nginx").parent, folder / "logs")
    (folder / "evidence.json").write_text(json.dumps(evidence))
    (folder / "findings.txt").write_text("\n".join([f"seed {seed}", *findings, ""]))
    print(f"The seed, the history and the logs are in {folder}.")
