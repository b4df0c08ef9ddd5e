import os
import subprocess
import sys

from django.conf import settings

from config.env import ROOT
from deploy.local.ports import HOST, free_port

A_VIEWS_THREAD = """
from concurrent.futures import ThreadPoolExecutor
from celery import shared_task

@shared_task
def task(): ...

print(ThreadPoolExecutor().submit(lambda: {}).result())
"""


def in_a_thread(expression, **given):
    command = [sys.executable, "manage.py", "shell", "--no-imports", "--command", A_VIEWS_THREAD.format(expression)]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"} | given
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120)


def test_a_task_has_the_shops_broker_in_any_thread_of_any_django_process():
    assert in_a_thread("task.app.conf.broker_url").stdout.strip() == settings.CELERY_BROKER_URL


def test_sending_gives_up_when_the_broker_is_away():
    nowhere = f"redis://{HOST}:{free_port()}/0"
    result = in_a_thread(f"task.app.conf.broker_url == {nowhere!r} and task.delay()", REDIS_BROKER_URL=nowhere)
    assert "kombu.exceptions.OperationalError" in result.stderr
