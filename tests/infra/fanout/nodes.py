"""Real live nodes under Gunicorn, and the boards that they serve."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import uuid
from dataclasses import dataclass, field

import psutil
from redis import Redis

from config.env import ROOT
from deploy.local.ports import HOST, free_port
from deploy.local.program import answers_http
from shop.infra.fanout import CHANNEL
from shop.infra.redis import state_redis
from tests.support.patience import soon

NEVER_POLLS = {"POLL_SECONDS": "3600"}


@dataclass
class Node:
    master: psutil.Process
    port: int

    def url(self, path):
        return f"http://{HOST}:{self.port}{path}"

    @property
    def worker(self):
        return self.master.children()[0]


@contextlib.contextmanager
def running_node(**settings):
    port = free_port()
    options = ["--config=python:config.gunicorn_live", f"--bind={HOST}:{port}", f"{__package__}.boards:application()"]
    command = [sys.executable, "-m", "gunicorn", *options]
    with subprocess.Popen(
        command, env=os.environ | {"DRAIN_SECONDS": "0"} | settings, cwd=ROOT, start_new_session=True
    ) as master:
        try:
            soon(answers_http(port, "/livez"))
            yield Node(psutil.Process(master.pid), port)
        finally:
            os.killpg(master.pid, signal.SIGKILL)


@dataclass
class Board:
    redis: Redis = field(default_factory=state_redis)
    topic: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __post_init__(self):
        self.path = f"/boards/{self.topic}"
        self.write(1, "first")

    def write(self, version, text):
        self.redis.set(self.topic, json.dumps({"version": version, "content": {"text": text}}))

    def post(self, version, text):
        self.write(version, text)
        self.redis.publish(CHANNEL, self.topic)

    def count(self, what):
        return int(self.redis.get(f"{what}:{self.topic}") or 0)

    def subscriptions(self):
        return self.redis.pubsub_numsub(CHANNEL)[0][1]
