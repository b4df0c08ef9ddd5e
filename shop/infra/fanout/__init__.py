"""Keep many WebSockets up to date with the latest snapshot of any topic. See docs/live-stock.md."""

from .announcements import CHANNEL as CHANNEL
from .announcements import announce
from .feed import Source
from .node import LiveNode
from .snapshot import Snapshot

__all__ = ["LiveNode", "Snapshot", "Source", "announce"]
