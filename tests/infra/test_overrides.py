"""We extend classes that Gunicorn, uvicorn and Celery do not promise to keep. A renamed method would go uncalled."""

import inspect
import re

import pytest

from shop.infra.draining import Worker
from shop.infra.fanout.worker import DropsSlowReaders, LiveWorker
from shop.infra.jobs.broker import Consumer, Scheduler


def overriding_nothing(kind):
    """The methods that the library lacks, but for private ones that the class calls itself."""
    own = re.findall(r"self\.(_\w+)", inspect.getsource(kind))
    methods = [name for name, value in vars(kind).items() if inspect.isfunction(value)]
    return [name for name in methods if not hasattr(kind.__base__, name) and name not in own]


@pytest.mark.parametrize("kind", [Worker, LiveWorker, DropsSlowReaders, Scheduler, Consumer])
def test_the_library_still_has_each_method_that_we_override(kind):
    assert overriding_nothing(kind) == []


def test_control_a_method_that_the_library_has_dropped_is_found(monkeypatch):
    monkeypatch.delattr(Worker.__base__, "accept")
    assert overriding_nothing(Worker) == ["accept"]
