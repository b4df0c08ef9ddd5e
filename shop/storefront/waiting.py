"""The waiting room's page. The browser asks for it again when told to, with or without JavaScript."""

import math

from django.contrib.auth.views import redirect_to_login
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from redis import RedisError

from shop.accounts.identity import Identity
from shop.infra.error_pages import refusal_page, render_with_refusal
from shop.infra.refusals import Busy, NotSignedIn, Refusal, Unavailable
from shop.snapshots.availability import Availability
from shop.snapshots.reading import read_snapshot
from shop.waiting.challenges import get_challenge, issue_challenge
from shop.waiting.line import Place, State
from shop.waiting.room import find_place, join_queue

OUTAGE_RETRY_SECONDS = 15


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def waiting_room(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        return _waiting_room(request, slug, Identity.from_session(request.session))
    except NotSignedIn:
        return redirect_to_login(request.get_full_path())
    except (RedisError, OperationalError, Busy):
        # Without JavaScript, an error page that stood still would cost the shopper their turn.
        response = refusal_page(request, Unavailable())
        response["Refresh"] = OUTAGE_RETRY_SECONDS
        return response


def _waiting_room(request: HttpRequest, slug: str, shopper: Identity) -> HttpResponse:
    availability, refusal = read_snapshot(slug), None
    if request.method == "POST":
        try:
            join_queue(availability, shopper, solution=request.POST.get("solution", ""))
            return redirect(request.get_full_path())
        except NotSignedIn:
            raise
        except Refusal as error:
            refusal = error

    place = find_place(availability, shopper)
    if place.state == State.ADMITTED and (wanted := _wanted(request, availability)):
        return redirect(reverse("buy", args=[slug], query=wanted))

    context = _context(availability, place)
    if place.is_lacking and (challenge := issue_challenge(availability.sale, shopper)) is not None:
        context |= {"challenge": challenge, "challenge_template": get_challenge().template}
    return render_with_refusal(request, "storefront/waiting.html", context, refusal)


def _wanted(request: HttpRequest, availability: Availability) -> QueryDict | None:
    """The buy form's query: what the shopper came for, or the only offer. None leaves the choice to them."""
    query = request.GET.copy()
    if len(availability.offers) == 1:
        query.setlist("sku", list(availability.offers))
        return query
    skus = query.getlist("sku")
    is_there = skus and all(sku in availability.offers and availability.levels[sku].available for sku in skus)
    return query if is_there else None


def _context(availability: Availability, place: Place) -> dict[str, object]:
    levels, offers = availability.levels, sorted(availability.offers.items(), key=lambda item: item[1].id)
    return {
        "sale": availability.sale,
        "sale_state": availability.sale.state(timezone.now()),
        "place": place,
        "minutes": math.ceil((place.estimate or 0) / 60),
        "units_unsold": sum(level.available + level.held for level in levels.values()),
        "shelf": [(sku, offer, levels[sku]) for sku, offer in offers],
    }
