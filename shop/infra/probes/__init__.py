"""Probes, for whatever restarts a node, sends it traffic or watches the shop. See docs/operating.md."""
