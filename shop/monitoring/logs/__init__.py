"""Logs that follow a request, and hold no secret and no address. See docs/monitoring.md."""
