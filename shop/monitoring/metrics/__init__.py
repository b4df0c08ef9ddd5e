"""Prometheus metrics for a whole node, whichever of its workers is asked. See docs/monitoring.md."""
