"""The waiting room's pages. See docs/waiting-room.md.

Most shoppers get the shared page, and its script asks `ticket`. `own_place` is for those without JavaScript, and for
solving a challenge.
"""

from dataclasses import asdict
from datetime import datetime

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_http_methods, require_safe

from shop.access.granting import AccessNeeded
from shop.accounts.identity import Identity
from shop.infra.error_pages import render_with_refusal
from shop.infra.problems import problem
from shop.infra.refusals import NotSignedIn, Refusal
from shop.sales.models import SaleState
from shop.snapshots.availability import Availability
from shop.snapshots.reading import current_availability, read_snapshot
from shop.waiting import line
from shop.waiting.challenges import get_challenge, issue_challenge
from shop.waiting.line import Place, State
from shop.waiting.progress import Queue
from shop.waiting.refusals import ChallengeRequired
from shop.waiting.room import find_place, join_queue

from .access import ask_for_code
from .queue_news import news
from .sharing import posted_from_a_shared_page, shared_page
from .words import QUEUE_WORDS

TEMPLATE = "storefront/waiting.html"
# Without JavaScript, a page that has no place must still notice that the sale has come back.
IDLE_REFRESH_SECONDS = 20


@posted_from_a_shared_page
@require_http_methods(["GET", "HEAD", "POST"])
def waiting_room(request: HttpRequest, slug: str) -> HttpResponse:
    if request.method == "POST":  # Its form has no action, so that the address keeps what the shopper came for.
        return own_place(request, slug)
    availability, now = current_availability(slug), timezone.now()
    return shared_page(request, TEMPLATE, _context(availability, now, None), now)


@posted_from_a_shared_page
@never_cache
@require_http_methods(["GET", "POST"])
def ticket(request: HttpRequest, slug: str) -> HttpResponse:
    """POST joins, and GET asks."""
    try:
        shopper = Identity.from_session(request.session)
        step = join_queue if request.method == "POST" else find_place
        return JsonResponse(vars(step(read_snapshot(slug), shopper)))
    except Refusal as refusal:
        return problem(refusal)


@require_safe
@cache_control(public=True, max_age=30)
def draw(request: HttpRequest, slug: str, part: int) -> HttpResponse:
    if part >= line.DRAW_PARTS or not request.path.endswith(f"/{part}/"):  # NGINX would not cache "007".
        raise Http404
    availability = read_snapshot(slug)
    if availability.sale.queue_rate and (lots := line.part_of_draw(availability, part)):
        return JsonResponse(lots)
    raise Http404


@posted_from_a_shared_page
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def own_place(request: HttpRequest, slug: str) -> HttpResponse:
    here = reverse("own_place", args=[slug], query=request.GET)
    try:
        return _own_place(request, read_snapshot(slug), Identity.from_session(request.session), here)
    except NotSignedIn:
        return redirect_to_login(here)


def _own_place(request: HttpRequest, availability: Availability, shopper: Identity, here: str) -> HttpResponse:
    refusal, solution, now, slug = None, request.POST.get("solution", ""), timezone.now(), availability.sale.slug
    if request.method == "POST":
        try:
            join_queue(availability, shopper, solution=solution)
            return redirect(here)
        except NotSignedIn:
            raise
        except AccessNeeded:
            return ask_for_code(availability.sale, then=reverse("waiting_room", args=[slug], query=request.GET))
        except Refusal as error:
            refusal = error

    place = find_place(availability, shopper, polls=True)
    context = _context(availability, now, place)
    if context["may_choose"] and (wanted := _wanted(request, availability)):
        return redirect(reverse("buy", args=[slug], query=wanted))

    if context["may_join"] and (challenge := issue_challenge(availability.sale, shopper)) is not None:
        # It was probably too old. The page solves this new one and sends it, but only once.
        renews = isinstance(refusal, ChallengeRequired) and bool(solution) and "renewed" not in request.POST
        context |= {"challenge": challenge, "challenge_template": get_challenge().template, "renews": renews}
    if not context["may_join"]:
        context["refresh"] = f"{place.retry_after or IDLE_REFRESH_SECONDS}; url={here}"
    return render_with_refusal(request, TEMPLATE, context, refusal)


def _wanted(request: HttpRequest, availability: Availability) -> QueryDict | None:
    """The buy form's query: what the shopper came for, or the only offer. None leaves the choice to them."""
    query = request.GET.copy()
    if "offer" in query:  # A long basket's, which only the buy form reads.
        return query
    if len(availability.offers) == 1:
        query.setlist("sku", list(availability.offers))
    skus = query.getlist("sku")
    is_there = any(sku in availability.offers and availability.levels[sku].available for sku in skus)
    return query if is_there else None


def _context(availability: Availability, now: datetime, place: Place | None) -> dict[str, object]:
    """`place` is None for the page that everyone shares."""
    sale, queue = availability.sale, Queue.of(availability, now)
    levels, offers = availability.shown_levels, availability.offers_in_order
    shown = place or Place(State.OUTSIDE if queue else State.ADMITTED)
    is_over = availability.is_sold_out(now) or sale.state(now) == SaleState.ENDED
    return {
        "sale": sale,
        "sale_state": sale.state(now),
        "place": shown,
        "news": news(availability, queue, shown, now),
        "may_join": shown.is_lacking and not is_over,
        "may_choose": shown.state == State.ADMITTED and not is_over,
        "shelf": [(sku, offer, levels[sku]) for sku, offer in offers],
        "queue_words": QUEUE_WORDS,
        "for_the_script": {
            "place": place and asdict(place),
            "version": availability.version(now),
            "sale": {
                "state": sale.state(now),
                "starts_at": sale.starts_at,
                "ends_at": sale.ends_at,
                "queue": queue and queue.model_dump(),
                "hides_counts": sale.hides_counts,
                "offers": [{"sku": sku, "price": offer.price, **levels[sku]._asdict()} for sku, offer in offers],
            },
        },
    }
