"""Bar charts, each an SVG that stands alone."""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import NamedTuple

from .results import BARE, REFUSALS, Results

WIDTH, LEFT, LONGEST, LINE = 640, 150, 400, 22


class Bar(NamedTuple):
    group: str
    name: str
    value: float
    lowest: float
    highest: float


def charts(results: Results) -> dict[str, str]:
    speeds = sorted(results.speeds, key=lambda each: (each.servers, each.load), reverse=True)
    orders = [
        Bar(
            f"Orders a second on {each.load}, servers {each.servers}",
            each.strategy,
            each.rate,
            each.lowest,
            each.highest,
        )
        for each in speeds
        if each.load != REFUSALS
    ]
    overloads = [
        Bar(f"Orders a second when offered {load}", each.strategy, *[each.served] * 3)
        for first, load in enumerate(("twice its peak", "a flood"))
        for each in results.overloads[first::2]
    ]
    return {name: _chart(bars) for name, bars in {"orders": orders, "overload": overloads}.items() if bars}


def _chart(bars: list[Bar]) -> str:
    scale = LONGEST / (max(bar.highest for bar in bars) or 1)
    rows = [
        f'<g transform="translate(12 {LINE * number})">{row}</g>' for number, row in enumerate(_rows(bars, scale), 1)
    ]
    size = f'viewBox="0 0 {WIDTH} {LINE * len(rows)}" width="{WIDTH}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" role="img">'
    paper = f'<title>{escape(bars[0].group)}</title><rect width="100%" height="100%" fill="white"/>'
    return "\n".join([head, paper, *rows, "</svg>\n"])


def _rows(bars: list[Bar], scale: float) -> Iterator[str]:
    for title, group in groupby(bars, key=lambda bar: bar.group):
        yield f'<text font-weight="bold">{escape(title)}</text>'
        for bar in group:
            colour = "#a8adb8" if bar.name == BARE else "#e2674f"
            yield (
                f"<text>{escape(bar.name.rpartition('.')[2])}</text>"
                f'<rect x="{LEFT}" y="-13" width="{bar.value * scale:.0f}" height="16" fill="{colour}"/>'
                f'<path d="M{LEFT + bar.lowest * scale:.0f} -5H{LEFT + bar.highest * scale:.0f}" stroke="black"/>'
                f'<text x="{LEFT + bar.highest * scale + 6:.0f}">{bar.value:,.0f}</text>'
            )
        yield ""
