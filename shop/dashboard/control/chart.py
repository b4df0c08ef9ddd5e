"""A tally, laid out for an SVG that is 600 wide and 100 high."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.dateformat import format as format_date

from .tally import BARS, STEPS, Tally

WIDTH, HEIGHT = 600, 100


@dataclass(frozen=True)
class Chart:
    placed: str  # An SVG path, as is `paid`.
    paid: str
    top: int
    peak: int
    step: str
    times: list[str]  # At the left, in the middle and at the right.


def draw(tally: Tally) -> Chart:
    peak = max(tally.placed.values())
    top = _round_up(peak)
    times = [_label(tally.start + tally.step * bar, tally.step) for bar in (0, BARS // 2, BARS)]
    return Chart(_bars(tally.placed, top), _bars(tally.paid, top), top, peak, STEPS[tally.step], times)


def _bars(counts: dict[int, int], top: int) -> str:
    pitch = WIDTH // BARS
    heights = {bar: max(1, HEIGHT * count / top) for bar, count in counts.items() if count}
    return "".join(
        f"M{bar * pitch + 1} {HEIGHT}v-{height:.1f}h{pitch - 2}V{HEIGHT}z" for bar, height in heights.items()
    )


def _round_up(count: int) -> int:
    """To a round number whose half is whole."""
    magnitude = 10 ** (len(str(count)) - 1)
    return int(next(factor * magnitude for factor in (2, 4, 6, 8, 10) if factor * magnitude >= count))


def _label(moment: datetime, step: timedelta) -> str:
    pattern = "H:i:s" if step < timedelta(minutes=1) else "j M H:i" if step < timedelta(days=1) else "j M Y"
    return format_date(timezone.localtime(moment), pattern)
