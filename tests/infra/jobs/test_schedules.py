from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from shop.infra.jobs import job
from shop.infra.jobs.schedules import Cron, Every

# In each, the clocks change on the night of that day.
CLOCK_CHANGES = [
    ("Europe/Berlin", "2027-03-28"),
    ("Europe/Berlin", "2027-10-31"),
    ("America/New_York", "2027-11-07"),
    ("America/Havana", "2027-03-14"),
    ("Australia/Lord_Howe", "2027-10-03"),
]


def times(schedule, start, end):
    found = [schedule.after(start)]
    while found[-1] < end:
        found.append(schedule.after(found[-1]))
    return found[:-1]


def midnight(day, zone, days=0):
    return (datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(zone)) + timedelta(days=days)).astimezone(UTC)


@pytest.mark.parametrize(("zone", "day"), CLOCK_CHANGES)
@pytest.mark.parametrize("line", ["15 0 * * *", "30 1 * * *", "15 2 * * *", "0 7 * * *"])
def test_clock_change_neither_skips_nor_doubles_a_daily_job(settings, zone, day, line):
    settings.TIME_ZONE = zone
    start, end = midnight(day, zone, -1), midnight(day, zone, 2)

    expected = times(Cron(line), start, end)

    days = [time.astimezone(ZoneInfo(zone)).date() for time in expected]
    assert days == [datetime.fromisoformat(day).date() + timedelta(days=n) for n in (-1, 0, 1)]
    # A worker may come back at any moment of that night, and must arrive at the same times.
    for moment in times(Every(timedelta(minutes=5)), expected[0], expected[-1]):
        assert Cron(line).latest(moment) == max(time for time in expected if time <= moment)
        assert Cron(line).after(moment) == min(time for time in expected if time > moment)


@pytest.mark.parametrize(("day", "hours"), [("2027-03-28", 23), ("2027-10-31", 25)])
def test_hourly_job_runs_in_every_real_hour(settings, day, hours):
    settings.TIME_ZONE = zone = "Europe/Berlin"

    assert len(times(Cron("30 * * * *"), midnight(day, zone), midnight(day, zone, 1))) == hours


def test_crontab_is_read_in_the_shops_time_zone(settings):
    settings.TIME_ZONE = "Asia/Ho_Chi_Minh"

    assert Cron("0 7 * * *").after(datetime(2027, 1, 1, 12, tzinfo=UTC)) == datetime(2027, 1, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either every= or cron="),
        ({"every": timedelta(seconds=5), "cron": "* * * * *"}, "not both"),
        ({"every": 5}, "must be a timedelta"),
        ({"every": timedelta(0)}, "a second or more"),
        ({"cron": "daily"}, "five fields"),
        ({"cron": "0 25 * * *"}, "Bad hour"),
        ({"cron": "0 0 30 2 *"}, "Bad day-of-month"),
    ],
)
def test_bad_schedule_is_refused_with_its_cause(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        job(**arguments)


def test_two_jobs_cannot_share_a_name():
    def relay_outbox(run): ...

    with pytest.raises(ValueError, match=r"already a job named relay_outbox, in shop\.infra\.outbox\.jobs"):
        job(cron="* * * * *")(relay_outbox)
