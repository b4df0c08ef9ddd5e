from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from ninja import Query, Router
from pydantic import BaseModel, Field

from shop.catalog.models import SKU_LENGTH
from shop.entries import entering
from shop.entries.drawing import public_draw
from shop.entries.entering import Standing
from shop.entries.refusals import NoEntry
from shop.snapshots.availability import SaleTerms
from shop.snapshots.reading import read_snapshot

from .auth import SignedIn

router = Router(tags=["entries"])

ANY_SKU = Query("", max_length=SKU_LENGTH, description="Needed only if you are on several of a sale's waiting lists.")


class EntryIn(BaseModel):
    sku: Annotated[str, Field(min_length=1, max_length=SKU_LENGTH, pattern=r"^[^\x00-\x1f]+$", examples=["CONSOLE"])]


class EntryOut(BaseModel):
    state: Literal["waiting", "offered", "over"]
    order: Annotated[UUID | None, Field(description="The hold that was made for you.")]
    sku: str
    position: Annotated[int | None, Field(description="1 is next. Null before a draw, and behind 5,000 others.")]
    ticket: Annotated[UUID | None, Field(description="Stands for you in a raffle's published list.")]

    @classmethod
    def of(cls, standing: Standing) -> "EntryOut":
        entry = standing.entry
        sku = entry.offer.variant.sku
        return cls(state=standing.state, order=entry.order_id, sku=sku, position=standing.position, ticket=entry.ticket)


class DrawOut(BaseModel):
    commitment: Annotated[str, Field(description="The SHA-256 of the seed.")]
    draws_at: datetime | None
    drawn_at: datetime | None
    seed: Annotated[str | None, Field(description="Null until the draw.")]
    entries_url: Annotated[str | None, Field(description="The anonymous entries, in CSV. Null until the draw.")]


# All three have the name, since a request resolves to the first operation of its path.
@router.post("/sales/{slug}/entries", response=EntryOut, url_name="entries")
def enter(request: SignedIn, slug: str, body: EntryIn) -> EntryOut:
    """Enter the raffle, or join an offer's waiting list. Repeating it keeps your place."""
    return EntryOut.of(entering.standing_of(entering.enter(read_snapshot(slug), request.auth, body.sku)))


@router.get("/sales/{slug}/entries", response=EntryOut, url_name="entries")
def get_entry(request: SignedIn, slug: str, sku: str = ANY_SKU) -> EntryOut:
    """`offered` lasts while the hold does, and once it is paid for. Cancel the order to decline it."""
    return EntryOut.of(_find(read_snapshot(slug).sale, request, sku))


@router.delete("/sales/{slug}/entries", response=EntryOut, url_name="entries")
def leave(request: SignedIn, slug: str, sku: str = ANY_SKU) -> EntryOut:
    """Leave the raffle or the list. The answer is `offered` if your turn came first."""
    return EntryOut.of(entering.leave(_find(read_snapshot(slug).sale, request, sku).entry))


@router.get("/sales/{slug}/draw", auth=None, response=DrawOut)
def get_draw(request: HttpRequest, slug: str) -> DrawOut:
    """What anyone needs to check a raffle."""
    sale = read_snapshot(slug).sale
    draw = public_draw(sale)
    return DrawOut(
        commitment=draw.commitment,
        draws_at=sale.draws_at,
        drawn_at=draw.drawn_at,
        seed=draw.public_seed,
        entries_url=settings.SITE_URL + reverse("raffle_entries", args=[sale.slug]) if draw.drawn_at else None,
    )


def _find(sale: SaleTerms, request: SignedIn, sku: str) -> Standing:
    for standing in entering.standings(sale, request.user.pk):
        if sku in {"", standing.entry.offer.variant.sku}:
            return standing
    raise NoEntry
