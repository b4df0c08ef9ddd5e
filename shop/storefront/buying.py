"""The small, personal form behind "Buy now". A basket comes here when something is in its way."""

import uuid
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from shop.access.codes import LONGEST_TYPED
from shop.access.granting import AccessNeeded, lacks_access
from shop.accounts.identity import Identity
from shop.checkout.placing import place_order
from shop.checkout.refusals import AllHeld, KeyReused, SoldOut
from shop.checkout.request import OrderRequest
from shop.infra.error_pages import render_with_refusal
from shop.infra.refusals import Busy, NotSignedIn, Refusal, Unavailable
from shop.orders.models import Order, Status
from shop.orders.refusals import LimitReached
from shop.payments.starting import payment_is_in_doubt
from shop.snapshots.availability import Availability, takes_entries
from shop.snapshots.reading import read_snapshot
from shop.snapshots.store import key_digest
from shop.waiting.line import State
from shop.waiting.room import find_place

from .basket import keep_basket, read_basket, take_from_basket
from .buy_form import BuyForm, suffix_of
from .buy_links import LONGEST_QUERY, Wanted, buy_url, key_in, key_of, query_for, wanted_in, whole_number
from .holds import may_have_a_hold, order_made, own_hold
from .limits import already_ordered, over_the_limit
from .pictures import cached_pictures
from .ways_on import entry_url, not_in_sale, order_again_url
from .words import QUEUE_WORDS


class LineWithdrawn(Refusal):
    code = "withdrawn"
    message = gettext_noop("Nothing was ordered. Check what is left below, and confirm again.")


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def buy(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        return _buy(request, slug, Identity.from_session(request.session))
    except NotSignedIn:
        # Nobody should sign in only to learn that there is no such sale.
        read_snapshot(slug, skus=[each.sku for each in wanted_in(request.GET) if each.sku])
        return redirect_to_login(reverse("buy", args=[slug], query=_query_to_pass_on(request, slug)))


def _buy(request: HttpRequest, slug: str, buyer: Identity) -> HttpResponse:
    key, wanted = key_of(request), wanted_in(request.GET)
    is_redraw = "remove" in request.POST or "update" in request.POST
    availability = read_snapshot(
        slug,
        skus=[each.sku for each in wanted if each.sku],
        digest=key_digest(buyer.user_id, key),
        to_order=request.method == "POST" and not is_redraw,
    )
    sale, form, refusal = availability.sale, BuyForm(request, wanted, availability), None
    if is_redraw:
        return _redraw(request, form)
    if form.lines and not form.asks_for_what_is_gone and form.is_valid():
        try:
            return _place(request, buyer, form, availability)
        except (NotSignedIn, Busy, Unavailable):  # Each has a page of its own, and the last two try again.
            raise
        except Refusal as error:
            refusal = error
    elif availability.may_have_ordered and (order := order_made(buyer, key)):
        buyer.confirm()
        return _went_back(request, order)
    elif form.asks_for_what_is_gone:
        refusal = LineWithdrawn()

    if not form.lines:
        return not_in_sale(request, sale, form.names_of_gone)
    if takes_entries(sale):
        return redirect(entry_url(sale.slug, form.lines[0].sku))
    if isinstance(refusal, AccessNeeded) or (refusal is None and lacks_access(sale, buyer)):
        query = _query_to_pass_on(request, slug)
        code = {"code": query.pop("code")[-1]} if "code" in query else {}
        back = reverse("buy", args=[sale.slug], query=query)
        return redirect(reverse("access", args=[sale.slug], query={"next": back, **code}))
    # Only now: a repeat of an order that was placed gets that order, even after the turn.
    place = find_place(availability, buyer) if sale.queue_rate else None
    if place and place.state != State.ADMITTED:
        return redirect(reverse("waiting_room", args=[sale.slug], query=_query_to_pass_on(request, slug)))
    if not form.is_bound and (not key or len(request.META["QUERY_STRING"]) > 2 * LONGEST_QUERY):
        # In the address, so that Back and a reload show this same form, and not a new one that makes a new order.
        query = _query_to_pass_on(request, slug)
        query["key"] = key or uuid.uuid4().hex
        return redirect(reverse("buy", args=[sale.slug], query=query))

    pictures = cached_pictures(line.offer.id for line in form.lines)
    for line in form.lines:
        line.picture = pictures.get(line.offer.id)
    context = {
        "sale": sale,
        "sale_state": sale.state(timezone.now()),
        "form": form,
        "place": place,
        "turn_left": place and place.turn_left,
        "queue_words": QUEUE_WORDS,
        **_what_is_in_the_way(buyer, form, refusal),
    }
    return render_with_refusal(request, "storefront/buy.html", context, refusal)


def _place(request: HttpRequest, buyer: Identity, form: BuyForm, availability: Availability) -> HttpResponse:
    wanted = OrderRequest(
        buyer,
        availability.sale.slug,
        form.cleaned_data["key"],
        form.quantities,
        prices=form.prices_seen,
        shipping_fee=form.fee_seen,
    )
    try:
        placed = place_order(wanted, availability)
    except KeyReused:  # They went back and changed the quantity: show the order that this form made.
        return redirect(order_made(buyer, wanted.key) or "orders")
    return take_from_basket(request, redirect(placed.order), placed.order, placed.lines, read_basket(request))


def _went_back(request: HttpRequest, order: Order) -> HttpResponse:
    """A redirect would trap the Back button."""
    is_in_doubt = order.current_status in {Status.CANCELLED, Status.EXPIRED} and payment_is_in_doubt(order)
    context = {"order": order, "is_in_doubt": is_in_doubt, "order_again": not is_in_doubt and order_again_url(order)}
    return render_with_refusal(request, "storefront/ordered.html", context, None)


def _redraw(request: HttpRequest, form: BuyForm) -> HttpResponse:
    """The form with its new total. A line that is dropped leaves the basket too."""
    removed = request.POST.get("remove")
    dropped = {line.offer.id for line in form.lines if line.quantity.name == removed or line.units == 0}
    rest = [Wanted(line.sku, line.offer.id, line.units or 1) for line in form.lines if line.offer.id not in dropped]
    # What was withdrawn meanwhile stays in the address, so that the page can say so.
    gone = [each for suffix, each in form.gone.items() if f"quantity{suffix}" != removed]
    slug = form.sale.slug
    target = buy_url(slug, rest + gone, key_in(request.GET)) if rest or gone else reverse("sale", args=[slug])
    return keep_basket(request, redirect(target), read_basket(request) | dict.fromkeys(dropped, 0))


def _query_to_pass_on(request: HttpRequest, slug: str) -> QueryDict:
    """The page's own, with the quantities that were typed, and short enough for a redirect."""
    query, wanted = request.GET.copy(), wanted_in(request.GET)
    typed = [
        each._replace(units=whole_number(request.POST.get(f"quantity{suffix_of(number)}", "")) or each.units)
        for number, each in enumerate(wanted, 1)
    ]
    if typed != wanted:
        query.setlist("units", [str(each.units) for each in typed])
    if len(query.urlencode()) <= LONGEST_QUERY:
        return query
    skus = [each.sku for each in typed if each.sku]
    ids = {sku: offer.id for sku, offer in read_snapshot(slug, skus=skus).offers.items()} if skus else {}
    lines = [each._replace(offer_id=ids.get(each.sku, each.offer_id)) for each in typed]
    short = QueryDict(urlencode(query_for(lines, key_in(query)), doseq=True), mutable=True)
    if code := query.get("code", "")[:LONGEST_TYPED]:
        short["code"] = code
    return short


def _what_is_in_the_way(buyer: Identity, form: BuyForm, refusal: Refusal | None) -> dict[str, Any]:
    """Mark the lines that cannot be ordered. The crowd that finds nothing left costs no query of its own."""
    sale, lines = form.sale, [(line.offer, line.units or 0) for line in form.lines]
    excess, is_at_limit = over_the_limit(lines, sale.limit, {}), isinstance(refusal, LimitReached)
    if is_at_limit and not excess.messages:  # So PostgreSQL refused, and has confirmed the buyer.
        excess = over_the_limit(lines, sale.limit, already_ordered(buyer.user_id, [sale.id])[sale.id])
    else:
        is_at_limit = False

    # Or trying quantities would give a hidden count away, even before the opening.
    may_say_too_few = not sale.hides_counts or isinstance(refusal, SoldOut | AllHeld)
    held = []
    for line in form.lines:
        is_short = line.level.available < (line.units or 0)
        if line.offer.id in excess.offer_ids:
            line.problem = _("Over the limit")
        elif is_short and not line.level.available:
            line.problem = _("This cannot be ordered now.")
        elif is_short and may_say_too_few:
            line.problem = _("There are not that many left.")
        if (is_short and line.level.held) or line.offer.id in excess.offer_ids:
            held.append(line.offer.product_id)
    if refusal and refusal.code == "all_held" and not held:  # It went after the snapshot was read.
        held = [line.offer.product_id for line in form.lines]
    looks = held and (is_at_limit or may_have_a_hold(buyer, sale.id))
    if hold := own_hold(buyer, sale.id, held) if looks else None:
        offer_ids = {line.offer_id for line in hold.lines.all()}
        for line in form.lines:
            line.is_own = line.offer.id in offer_ids and not line.level.available
    return {"excess": excess.messages, "own_hold": hold}
