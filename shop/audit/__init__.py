"""Recount from the rows, and say where stock, limits or money do not add up."""

from .report import Report as Report
from .report import audit as audit
