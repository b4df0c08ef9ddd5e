from typing import Annotated, Literal

from ninja import Router
from pydantic import BaseModel, Field

from shop.access.codes import LONGEST_TYPED
from shop.access.granting import guess_code
from shop.snapshots.reading import read_snapshot

from .auth import SignedIn

router = Router(tags=["sales"])


class AccessIn(BaseModel):
    code: Annotated[str, Field(max_length=LONGEST_TYPED, description="Case, spaces and hyphens do not count.")]


class AccessOut(BaseModel):
    has_access: Literal[True]


@router.post("/sales/{slug}/access", response=AccessOut)
def give_code(request: SignedIn, slug: str, body: AccessIn) -> AccessOut:
    """Get access to a sale that `needs_code`. If you have it already, or the sale is public, no code is used up."""
    guess_code(request, read_snapshot(slug).sale, request.auth, body.code)
    return AccessOut(has_access=True)
