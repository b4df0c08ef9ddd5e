"""Keep many WebSockets up to date with the latest snapshot of any topic. See docs/live-stock.md."""

from .announcements import CHANNEL, announce
from .feed import Snapshot, Source
from .node import LiveNode

__all__ = ["CHANNEL", "LiveNode", "Snapshot", "Source", "announce"]
