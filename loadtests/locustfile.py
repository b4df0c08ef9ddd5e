"""Locust's entry point. `./dev load` starts it; docs/load-testing.md explains it."""

import time
from typing import Any

import gevent
from locust import FastHttpUser, events, task
from locust.env import Environment
from locust.runners import MasterRunner, Runner, WorkerRunner

from loadtests.crowd import Crowd
from loadtests.director import Director
from loadtests.journeys import JOURNEYS
from loadtests.scenarios import SCENARIOS

crowd = Crowd()


class Shopper(FastHttpUser):
    """Plays one buyer after another, until none are left."""

    concurrency = 1

    @task
    def shop(self) -> None:
        crowd.play_next(self.client)


def add_options(parser: Any) -> None:
    parser.add_argument("--scenario", choices=list(JOURNEYS), default="shoppers")
    parser.add_argument("--stock", type=int, default=0, help="units on sale; 0 is the scenario's own")
    parser.add_argument("--buyers", type=int, default=0, help="people in all; 0 is the scenario's own")
    parser.add_argument("--seconds", type=int, default=0, help="the longest it may run; 0 is the scenario's own")
    parser.set_defaults(num_users=SCENARIOS["shoppers"].at_once, spawn_rate=SCENARIOS["shoppers"].arrivals_a_second)


def take_roles(environment: Environment, runner: Runner, **_: Any) -> None:
    if not isinstance(runner, MasterRunner):
        _play(runner)
    if not isinstance(runner, WorkerRunner):
        director = Director(environment)
        runner.register_message("news", director.hear)
        events.test_start.add_listener(director.begin)
        events.test_stop.add_listener(director.judge)
        events.quitting.add_listener(director.fail_if_not_judged)


def _play(runner: Runner) -> None:
    def receive(msg: Any, **_: Any) -> None:
        global crowd
        crowd = Crowd(**msg.data)

    def report() -> None:
        if crowd.endings or crowd.orders:
            runner.send_message("news", crowd.news())

    def keep_reporting() -> None:
        while True:
            time.sleep(0.5)
            report()

    def wind_down(**_: Any) -> None:
        crowd.wind_down()
        report()

    runner.register_message("crowd", receive)
    events.test_stopping.add_listener(wind_down)
    gevent.spawn(keep_reporting)


events.init_command_line_parser.add_listener(add_options)
events.init.add_listener(take_roles)
