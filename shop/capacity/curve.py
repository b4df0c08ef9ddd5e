"""The latency curve, as coordinates for an SVG that is 100 wide and 100 high."""

from dataclasses import dataclass

from .queueing import Queue

# Closer together near 100%, where the curve of a large fleet does all its bending.
UTILISATIONS = [1 - (1 - step / 60) ** 2 for step in range(60)]


@dataclass(frozen=True)
class Curve:
    top_ms: float
    lines: dict[str, str]  # By name, the points of a polyline.
    marks: dict[str, tuple[str, str]]  # By name, where a load falls on the p99 line.


def latency_curve(usual: Queue, spike: Queue) -> Curve:
    marked = {name: queue for name, queue in {"usual": usual, "spike": spike}.items() if queue.is_stable}
    along = [Queue.at_utilisation(busy, service_ms=usual.service_ms, workers=usual.workers) for busy in UTILISATIONS]
    top_ms = max(3 * along[0].p99_ms, *(1.5 * queue.p99_ms for queue in marked.values()), 0)

    def point(queue: Queue, milliseconds: float) -> tuple[str, str]:
        return f"{100 * queue.utilisation:.2f}", f"{100 - 100 * min(milliseconds / top_ms, 10):.2f}"

    lines = {
        "p99": " ".join(",".join(point(queue, queue.p99_ms)) for queue in along),
        "mean": " ".join(",".join(point(queue, queue.mean_ms)) for queue in along),
    }
    return Curve(top_ms, lines, {name: point(queue, queue.p99_ms) for name, queue in marked.items()})
