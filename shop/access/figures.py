from typing import NamedTuple

from django.db.models import Count

from .models import AccessCode, Grant, Invitation


class CodesUsed(NamedTuple):
    admitted: int  # Accounts that have given a right code, shared or not.
    codes: int  # Single-use ones.
    used: int
    invited: int

    @property
    def by_shared_code(self) -> int:
        return max(0, self.admitted - self.used)

    @property
    def unused(self) -> int:
        return self.codes - self.used


def codes_used(sale_id: int) -> CodesUsed:
    return CodesUsed(
        admitted=Grant.objects.filter(sale=sale_id).count(),
        invited=Invitation.objects.filter(sale=sale_id).count(),
        **AccessCode.objects.filter(sale=sale_id).aggregate(codes=Count("*"), used=Count("used_by")),
    )
