"""When a job is due. Times go in and come out in UTC, where no hour is missing or repeated."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cronsim import CronSim, CronSimError
from django.utils import timezone

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Every:
    """Counted from the epoch, so that every process arrives at the same times."""

    interval: timedelta

    def __post_init__(self) -> None:
        if not isinstance(self.interval, timedelta) or self.interval < timedelta(seconds=1):
            raise ValueError(f"every={self.interval!r} must be a timedelta of a second or more.")

    def __str__(self) -> str:
        return f"every {self.interval}"

    def after(self, moment: datetime) -> datetime:
        return self.latest(moment) + self.interval

    def latest(self, moment: datetime) -> datetime:
        return moment - (moment - EPOCH) % self.interval


@dataclass(frozen=True)
class Cron:
    """A crontab line in the shop's time zone."""

    line: str

    def __post_init__(self) -> None:
        try:
            if len(self.line.split()) != 5:
                raise CronSimError("It needs five fields: minute, hour, day, month and weekday")
            self.after(timezone.now())
        except (CronSimError, StopIteration) as error:
            raise ValueError(f"cron={self.line!r} is not valid. {str(error) or 'That day never comes'}.") from None

    def __str__(self) -> str:
        return f"{self.line} ({timezone.get_default_timezone_name()})"

    def after(self, moment: datetime) -> datetime:
        # During a repeated hour, the first answer may be from its first pass.
        return next(time.astimezone(UTC) for time in self._from(moment) if time.astimezone(UTC) > moment)

    def latest(self, moment: datetime) -> datetime:
        time = next(self._from(moment, reverse=True)).astimezone(UTC)
        while (following := self.after(time)) <= moment:
            time = following
        return time

    def _from(self, moment: datetime, *, reverse: bool = False) -> CronSim:
        return CronSim(self.line, moment.astimezone(timezone.get_default_timezone()), reverse=reverse)
