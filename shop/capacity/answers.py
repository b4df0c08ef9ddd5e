"""The planner's answers in words and figures, for the command and the page alike."""

from dataclasses import dataclass

from .forms import CrowdQuestion, LoadQuestion
from .planning import SPARE_NODES
from .queueing import Queue


@dataclass(frozen=True)
class Answer:
    heading: tuple[str, ...]
    rows: list[tuple[str, ...]]
    warnings: list[str]


def under_load(question: LoadQuestion) -> Answer:
    usual = question.queue()
    spike = usual.times(question.spike_factor)
    labels = ("Requests a second", "Busy", "Share who wait", "Mean", "p99")
    warnings = [
        f"{when} the workers are {queue.utilisation:.0%} busy: the queue grows without end."
        for when, queue in (("At this load", usual), ("In the spike", spike))
        if not queue.is_stable
    ]
    heading = ("", "As given", f"Spike of +{question.cleaned_data['spike']:g}%")
    return Answer(heading, list(zip(labels, _figures(usual), _figures(spike), strict=True)), warnings[:1])


def for_crowd(question: CrowdQuestion) -> Answer:
    plan = question.plan()
    rows: list[tuple[str, ...]] = [
        ("Requests a second", f"{_rounded(plan.rate)}, and {_rounded(plan.rate * plan.spike)} in the spike"),
        ("Workers", f"{plan.workers:,}, each with a core of its own"),
        ("Nodes", f"{plan.nodes:,}, of which {SPARE_NODES} is spare"),
        ("PostgreSQL connections", f"{plan.connections:,} for the web nodes"),
        ("Admission rate", f"{_rounded(plan.admission_rate)} shoppers a second"),
    ]
    row_warning = (
        f"The hot row is the limit: one offer takes about {_rounded(plan.row_rate)} orders a second, "
        "however many workers there are. Admit no faster, or spread the units over several offers."
    )
    return Answer(("", "Needed"), rows, [row_warning] if plan.row_is_the_limit else [])


def _figures(queue: Queue) -> tuple[str, ...]:
    times = (f"{queue.mean_ms:,.1f} ms", f"{_rounded(queue.p99_ms)} ms") if queue.is_stable else ("no end", "no end")
    return _rounded(queue.rate), f"{queue.utilisation:.0%}", f"{queue.share_waiting:.0%}", *times


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"
