from typing import Annotated, Any, Literal

from django.utils import timezone
from ninja import Header, Router
from pydantic import BaseModel, Field

from shop.sales.models import SaleState
from shop.snapshots.availability import Availability
from shop.snapshots.reading import read_snapshot
from shop.waiting import room
from shop.waiting.challenges import issue_challenge
from shop.waiting.line import Place
from shop.waiting.refusals import NotInQueue, SaleEnded

from .auth import SignedIn

router = Router(tags=["queue"])

SOLUTION = Header("", alias="X-Challenge-Solution", description="If the sale asks for a challenge.")


class PlaceOut(BaseModel):
    state: Literal["waiting", "admitted", "sold_out"]
    position: Annotated[int | None, Field(description="1 is next, 0 is admitted. Null before the opening.")]
    retry_after: Annotated[int, Field(description="Seconds until you should ask again. 0 once the wait is over.")]
    estimate: Annotated[int | None, Field(description="Seconds until your turn. Null while nobody is let in.")]
    crowd: Annotated[int | None, Field(description="How many are waiting.")]
    turn_left: Annotated[int | None, Field(description="Seconds left to order, once admitted.")]

    @classmethod
    def of(cls, place: Place, availability: Availability) -> "PlaceOut":
        if availability.is_sold_out(now := timezone.now()):
            return cls(state="sold_out", position=None, retry_after=0, estimate=None, crowd=None, turn_left=None)
        if availability.sale.state(now) == SaleState.ENDED:
            raise SaleEnded
        if place.is_lacking:
            raise NotInQueue
        return cls.model_validate({**vars(place), "state": place.state.value})


class ChallengeOut(BaseModel):
    challenge: Annotated[dict[str, Any] | None, Field(description="Null if the sale asks for none.")]


# Both have the name, since a request resolves to the first operation of its path.
@router.post("/sales/{slug}/queue", response=PlaceOut, url_name="queue")
def join_queue(request: SignedIn, slug: str, solution: str = SOLUTION) -> PlaceOut:
    """Take a place, or keep the one you have. A sale with no waiting room admits everyone."""
    availability = read_snapshot(slug)
    return PlaceOut.of(room.join_queue(availability, request.auth, solution=solution, polls=True), availability)


@router.get("/sales/{slug}/queue", response=PlaceOut, url_name="queue")
def get_place(request: SignedIn, slug: str) -> PlaceOut:
    """Your place. `not_admitted` means that you have none, and should join."""
    availability = read_snapshot(slug)
    return PlaceOut.of(room.find_place(availability, request.auth, polls=True), availability)


@router.get("/sales/{slug}/queue/challenge", response=ChallengeOut)
def get_challenge(request: SignedIn, slug: str) -> ChallengeOut:
    """What to solve before joining. The solution is good only for your account in this sale."""
    availability = read_snapshot(slug)
    return ChallengeOut(challenge=issue_challenge(availability.sale, request.auth))
