"""Probes, for whatever restarts a node, sends it traffic or watches the shop. See docs/operating.md."""

from .middleware import answer_probes as answer_probes
