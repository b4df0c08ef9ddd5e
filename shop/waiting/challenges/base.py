from abc import ABC, abstractmethod
from typing import Any


class Challenge(ABC):
    """Something to solve before joining. `subject` names one account in one sale. One instance serves every thread."""

    # Shown inside the join form, with `issue`'s result as `challenge`. It must send a field named `solution`.
    template: str

    @abstractmethod
    def issue(self, subject: str) -> dict[str, Any]:
        """What the page or an API client needs to solve it, fit for JSON."""

    @abstractmethod
    def verify(self, subject: str, solution: str) -> bool:
        """`solution` is any text that a client sent. It must work only once, or only for this subject."""
