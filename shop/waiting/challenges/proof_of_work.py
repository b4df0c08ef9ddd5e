import random
import time
from typing import Any

import altcha
from django.utils.crypto import salted_hmac

from .base import Challenge


class ProofOfWork(Challenge):
    """ALTCHA: the client derives thousands of keys to find the one that we derived. Nothing is stored."""

    template = "storefront/_proof_of_work.html"
    iterations = 2000  # In each key.
    tries = range(1000, 3000)
    lasts_seconds = 600

    def issue(self, subject: str) -> dict[str, Any]:
        challenge = altcha.create_challenge(
            "PBKDF2/SHA-256",
            self.iterations,
            counter=random.SystemRandom().choice(self.tries),
            expires_at=int(time.time()) + self.lasts_seconds,
            hmac_secret=self._secret(subject),
        )
        return challenge.to_dict()

    def verify(self, subject: str, solution: str) -> bool:
        return altcha.verify_solution(solution, self._secret(subject)).verified

    def _secret(self, subject: str) -> bytes:
        """Each subject has its own, so a solution is no use to another account or in another sale."""
        return salted_hmac("shop.waiting.proof_of_work", subject, algorithm="sha256").digest()
