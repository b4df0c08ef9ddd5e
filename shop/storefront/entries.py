"""Enter a raffle, join a waiting list or ask for a reminder; and the pages that let anyone check a draw."""

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from shop.access.granting import AccessNeeded
from shop.accounts.identity import Identity, SignedIn
from shop.entries import entering
from shop.entries.drawing import public_draw
from shop.entries.mail import customer_of, why_over
from shop.entries.models import DrawnList, Entry, Reminder
from shop.entries.offering import terms_of_an_offer
from shop.entries.reminders import ask_for_reminder
from shop.infra.edge import shared_for_a_second
from shop.infra.error_pages import render_with_refusal
from shop.infra.refusals import Busy, Invalid, NotFound, NotSignedIn, Refusal, Unavailable
from shop.sales.models import Sale, SaleState
from shop.snapshots.availability import Availability, takes_entries
from shop.snapshots.reading import current_availability, read_snapshot

from .access import ask_for_code
from .languages import mail_in_this_language
from .pictures import cached_pictures
from .sharing import shared_page

SALES_LISTED = 100
MOST_CHOICES = 30


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def entry(request: SignedIn, slug: str) -> HttpResponse:
    availability = read_snapshot(slug)
    refusal: Refusal | None = None
    if not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path())
    if request.method == "POST":
        try:
            _take_step(request, availability)
        except (NotSignedIn, Busy, Unavailable):  # Each has a page of its own.
            raise
        except AccessNeeded:
            back = reverse("entry", args=[availability.sale.slug], query={"sku": request.POST.get("sku", "")})
            return ask_for_code(availability.sale, then=back)
        except Invalid:
            refusal = NotFound(_("That is no longer in this sale. Choose again."))
        except Refusal as error:
            refusal = error
        else:
            return redirect("entry", availability.sale.slug)
    return render_with_refusal(request, "storefront/entry.html", _context(request, availability), refusal)


def _take_step(request: SignedIn, availability: Availability) -> None:
    sale, step = availability.sale, request.POST.get("step", "enter")
    mail_in_this_language(request.user)
    if step == "remind":
        ask_for_reminder(sale, request.user)
    elif step == "forget":
        request.user.reminders.filter(sale=sale.id).delete()
    elif step == "leave":
        # By its id, so that an old tab cannot take them out of a line that they have since joined again.
        for each in request.user.entries.filter(sale=sale.id).unsettled():
            if str(each.pk) == request.POST.get("entry"):
                entering.leave(each)
    else:
        entering.enter(availability, Identity.of(request.user), request.POST.get("sku", ""))


def _context(request: SignedIn, availability: Availability) -> dict[str, object]:
    sale, now = availability.sale, timezone.now()
    standings, state = entering.standings(sale, request.user.pk), sale.state(now)
    draw = public_draw(sale) if sale.draws_at else None
    is_open = takes_entries(sale, now) and not (draw and draw.drawn_at)
    has_list = sale.has_waitlist and (draw is None or draw.drawn_at is not None)
    mine = {each.entry.offer_id for each in standings if each.state == "waiting" or each.is_to_be_paid}
    choices = [
        (sku, offer)
        for sku, offer in availability.offers_in_order
        if offer.id not in mine and (is_open or (has_list and not availability.levels[sku].available))
    ]
    asked_for = request.POST.get("sku") or request.GET.get("sku", "")
    if len(choices) > MOST_CHOICES:  # The sale's page is the place to look through them.
        wanted = availability.offers.get(asked_for)
        choices = [(sku, offer) for sku, offer in choices if wanted and offer.product_id == wanted.product_id]
    pictures = cached_pictures(each.entry.offer_id for each in standings)
    return {
        "sale": terms_of_an_offer(sale),
        "sale_state": state,
        "draw": draw,
        "takes_entries": is_open,
        "has_entered": is_open and bool(mine),
        "rows": [(each, pictures.get(each.entry.offer_id), why_over(each.entry)) for each in standings],
        "choices": choices if state == SaleState.OPEN else [],
        "chosen": asked_for if asked_for in dict(choices) else None,
        "has_reminder": state == SaleState.UPCOMING and request.user.reminders.filter(sale=sale.id).exists(),
    }


@never_cache
@require_safe
@login_required
def entry_list(request: SignedIn) -> HttpResponse:
    entered = Q(pk__in=Entry.objects.filter(customer=request.user).values("sale"))
    awaited = Q(pk__in=request.user.reminders.values("sale"), starts_at__gt=timezone.now())
    sales = Sale.objects.published().filter(entered | awaited).order_by("-starts_at", "-id")[:SALES_LISTED]
    return render(request, "storefront/entries.html", {"sales": sales})


@require_safe
def raffle(request: HttpRequest, slug: str) -> HttpResponse:
    availability = current_availability(slug)
    context = {
        "sale": availability.sale,
        "draw": public_draw(availability.sale),
        "offers": availability.offers_in_order,
    }
    return shared_page(request, "storefront/raffle.html", dict(context), timezone.now())


@require_safe
def raffle_entries(request: HttpRequest, slug: str) -> HttpResponse:
    drawn = get_object_or_404(DrawnList, pk=current_availability(slug).sale.id)
    headers = shared_for_a_second(timezone.now(), while_refilling=30)
    headers["Content-Disposition"] = 'attachment; filename="entries.csv"'
    return HttpResponse(drawn.text, content_type="text/csv; charset=utf-8", headers=headers)


@never_cache
@csrf_exempt  # A mail program posts here, with no cookie. The token is the proof.
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET changes nothing, since mail scanners follow links. The page's script sends its form."""
    if (customer_id := customer_of(token)) is None:
        raise NotFound
    if is_done := request.method == "POST":
        Reminder.objects.filter(customer=customer_id).delete()
    return render(request, "storefront/unsubscribe.html", {"is_done": is_done})


urlpatterns = [
    path("sales/<slug:slug>/entry/", entry, name="entry"),
    path("sales/<slug:slug>/raffle/", raffle, name="raffle"),
    path("sales/<slug:slug>/raffle/entries.csv", raffle_entries, name="raffle_entries"),
    path("entries/", entry_list, name="entries"),
    path("unsubscribe/<str:token>/", unsubscribe, name="unsubscribe"),
]
