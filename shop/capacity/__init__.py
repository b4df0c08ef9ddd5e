"""How many workers a crowd needs, by queueing theory. See docs/performance.md."""
