"""Scheduled jobs: one finished run for each scheduled time, however many beats and workers there are."""

from .registry import Run, job

__all__ = ["Run", "job"]
