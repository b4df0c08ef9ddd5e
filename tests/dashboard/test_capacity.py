import heapq
import io
import json
import math
import random
from fractions import Fraction
from statistics import fmean, quantiles

import pytest
from django.core.management import CommandError, call_command

from shop.capacity.forms import CrowdQuestion
from shop.capacity.queueing import Queue


def capacity(*arguments):
    call_command("capacity", *arguments, stdout=(output := io.StringIO()))
    return " ".join(output.getvalue().split())


def plan(**given):
    question = CrowdQuestion(given)
    assert question.is_valid(), question.errors
    return question.plan()


def test_one_worker_at_sixty_percent_gives_the_textbook_figures():
    said = capacity("--utilisation=60", "--service-ms=10", "--workers=1")
    assert "Requests a second 60 72 Busy 60% 72% Share who wait 60% 72% Mean 25.0 ms 35.7 ms p99 115 ms 164 ms" in said
    assert capacity("--rate=60") == said


@pytest.mark.parametrize(("load", "workers"), [(3, 4), (2, 4), (15, 16)])
def test_the_model_agrees_with_a_simulated_queue(load, workers):
    queue, dice = Queue(load * 100, 10, workers), random.Random(1)
    now, free_at, waits, times = 0, [0] * workers, [], []
    for _ in range(400_000):
        now += dice.expovariate(queue.rate / 1000)
        start = max(now, free_at[0])
        heapq.heapreplace(free_at, end := start + dice.expovariate(1 / 10))
        waits.append(start > now)
        times.append(end - now)
    predicted = queue.share_waiting, queue.mean_ms, queue.p99_ms
    assert (fmean(waits), fmean(times), quantiles(times, n=100)[98]) == pytest.approx(predicted, rel=0.1)


@pytest.mark.parametrize(("load", "workers"), [(2950, 3000), (2999, 3000), (150, 200)])
def test_it_stays_exact_for_thousands_of_workers(load, workers):
    terms = [Fraction(1)]
    for count in range(1, workers + 1):
        terms.append(terms[-1] * load / count)
    all_busy = terms.pop() * workers / (workers - load)
    exact = float(all_busy / (all_busy + sum(terms)))
    assert Queue(load * 100, 10, workers).share_waiting == pytest.approx(exact, rel=1e-9)


def test_an_idle_fleet_answers_in_its_service_time():
    queue = Queue(0, 10, 5000)
    assert (queue.share_waiting, queue.mean_ms, queue.p99_ms) == pytest.approx((0, 10, 10 * math.log(100)))


@pytest.mark.parametrize("load", ["--utilisation=100", "--utilisation=250", "--rate=2100"])
def test_at_full_load_it_says_that_the_queue_grows_without_end(load):
    said = capacity(load, "--workers=7", "--service-ms=3.3333333333333335")
    assert "At this load" in said
    assert "grows without end" in said


def test_it_warns_when_only_the_spike_is_too_much():
    assert "In the spike the workers are 108% busy" in capacity("--utilisation=90")


@pytest.mark.parametrize("shoppers", [100, 10_000, 10_000_000])
def test_a_plan_has_the_fewest_workers_that_meet_the_goal_in_the_spike(shoppers):
    made = plan(shoppers=shoppers, p99_goal_ms=60)
    assert Queue(made.rate * 1.2, 10, made.workers).p99_ms <= 60
    assert made.workers == 1 or Queue(made.rate * 1.2, 10, made.workers - 1).p99_ms > 60
    assert (made.nodes - 1) * 2 >= made.workers
    assert made.connections == made.nodes * 2 * made.pool_size


def test_the_crowd_costs_a_request_each_and_those_let_in_are_served_within_the_goal():
    made = plan(shoppers=10_000, within=60)
    assert made.rate == 10_000 / 60
    assert Queue(made.admission_rate * 7 * 1.2, 10, made.working_nodes * 2).p99_ms == pytest.approx(250)


def test_the_hot_row_is_the_limit_only_when_enough_buyers_reach_it():
    assert "hot row" not in capacity("--shoppers=1000000", "--units=100")
    assert "hot row" not in capacity("--shoppers=5000", "--units=5000")
    said = capacity("--shoppers=1000000", "--units=50000", "--row-ms=2")
    assert "The hot row is the limit" in said
    assert "Admission rate 400 shoppers" in said


def test_it_takes_its_service_time_from_a_benchmark(tmp_path, settings):
    settings.CHECKOUT_STRATEGY = "atomic"
    (report := tmp_path / "bench.json").write_text(json.dumps({"planner": {"atomic": {"service_ms": 4, "row_ms": 1}}}))
    assert "takes 4 ms" in capacity(f"--bench={report}")
    assert "takes 7 ms" in capacity(f"--bench={report}", "--service-ms=7")
    settings.CHECKOUT_STRATEGY = "optimistic"
    with pytest.raises(CommandError, match=r"no report of \./dev bench on optimistic"):
        capacity(f"--bench={report}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--workers=0", "--workers: .* greater than or equal to 1"),
        ("--workers=100000000", "--workers: .* less than or equal to 100000"),
        ("--service-ms=nan", "--service-ms: Enter a number"),
        ("--rate=5 --utilisation=5", "not both"),
        ("--units=5", "--units needs --shoppers"),
        ("--shoppers=5 --workers=5", "--workers does not go with --shoppers"),
        ("--shoppers=5 --p99-goal-ms=40", "With no wait at all, p99 is 46.1 ms"),
        ("--shoppers=1000000000 --within=1", "over 100,000 workers"),
        ("--bench=nowhere.json", "No such file"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        capacity(*arguments.split())


def test_the_page_gives_the_same_answers_with_a_curve(admin_client):
    page = admin_client.get("/admin/capacity/", {"shoppers": 1_000_000, "units": 50_000}).text
    assert all(said in page for said in ("25.0 ms", "115 ms", "The hot row is the limit", '<polyline class="p99"'))


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"utilisation": 120}, "grows without end"),
        ({"workers": "<b>"}, "Workers: Enter a whole"),
        ({"shoppers": ""}, "Shoppers: This field is required"),
        *[({"utilisation": each, "rate": each}, "leave the other empty") for each in ("", 50)],
    ],
)
def test_the_page_explains_what_it_cannot_work_out(admin_client, given, said):
    assert said in admin_client.get("/admin/capacity/", given).text


def test_the_page_is_for_staff(client):
    assert client.get("/admin/capacity/").status_code == 302
