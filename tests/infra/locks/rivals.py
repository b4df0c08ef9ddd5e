"""Other processes that use a lock, and a way to wait for what they do."""

import multiprocessing
import os
import signal
import warnings

import psutil

from shop.infra.locks import Lock, store
from tests.support.patience import soon

LONG = 30  # A wait that only a bug uses up.


def until_waiting(name, count):
    soon(lambda: store.server(name).zcard(store.keys(name)[1]) == count)


class Child:
    """A forked process, which has the test's settings."""

    def __init__(self, target, *args):
        self.process = multiprocessing.get_context("fork").Process(target=target, args=args, daemon=True)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # About forking beside threads.
            self.process.start()
        self.pid = self.process.pid

    def freeze(self):
        os.kill(self.pid, signal.SIGSTOP)
        soon(lambda: psutil.Process(self.pid).status() == psutil.STATUS_STOPPED)

    def thaw(self):
        os.kill(self.pid, signal.SIGCONT)

    def kill(self):
        self.process.kill()
        self.process.join()


class Rival(Child):
    """Uses one lock as it is told: `rival.do("acquire")`, or `begin` now and `result` later."""

    def __init__(self, name, **options):
        self._pipe, theirs = multiprocessing.Pipe()
        super().__init__(self._serve, theirs, Lock(name, **{"wait": LONG, **options}))

    def begin(self, attribute):
        self._pipe.send(attribute)

    def result(self):
        assert self._pipe.poll(2 * LONG), "the rival did not answer"
        if isinstance(result := self._pipe.recv(), Exception):
            raise result
        return result

    def do(self, attribute):
        self.begin(attribute)
        return self.result()

    @staticmethod
    def _serve(pipe, lock):
        while True:
            try:
                found = getattr(lock, pipe.recv())
                pipe.send(found() if callable(found) else found)
            except Exception as error:
                pipe.send(error)
