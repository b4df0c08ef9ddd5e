"""Rate limits in the state Redis, shared by every node. See docs/rate-limits.md."""
