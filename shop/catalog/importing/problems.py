"""The ways in which an import is refused. Each leaves the catalogue as it was."""

from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    line: int
    cause: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"


class BadFile(Exception):
    """Something is wrong with the file as a whole."""


class NoHeader(BadFile):
    pass


class BadRows(BadFile):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(problems)
        count = len({problem.line for problem in self.problems})
        super().__init__(f"{count:,} {'row has a problem' if count == 1 else 'rows have problems'}.")


class BadCell(Exception):
    """Whoever catches it knows the line."""


def quoted(text: str) -> str:
    """A value as messages show it: short, and on one line."""
    shown = "".join(each if each.isprintable() else " " for each in text[:60])
    return f"“{shown}{'…' if len(text) > 60 else ''}”"
