"""Where a shopper gives an access code. A link may bring one as `?code=`, which only fills in the form."""

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from shop.access.codes import LONGEST_TYPED
from shop.access.granting import CodeTaken, WrongCode, guess_code, lacks_access
from shop.accounts.identity import Identity
from shop.infra.error_pages import render_with_refusal
from shop.infra.refusals import RateLimited, Refusal
from shop.snapshots.availability import SaleTerms
from shop.snapshots.reading import read_snapshot


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def access(request: HttpRequest, slug: str) -> HttpResponse:
    sale = read_snapshot(slug).sale
    code = request.POST.get("code", request.GET.get("code", ""))[:LONGEST_TYPED]
    if not request.user.is_authenticated:
        query = request.GET.dict() | ({"code": code} if code else {})  # Also one typed after the session had ended.
        return redirect_to_login(reverse("access", args=[sale.slug], query=query))

    shopper, back = Identity.from_session(request.session), request.GET.get("next", "")
    refusal: Refusal | None = None
    if request.method == "POST":
        try:
            guess_code(request, sale, shopper, code)
        except (WrongCode, CodeTaken, RateLimited) as error:
            refusal = error
        else:
            is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
            return redirect(back if is_ours else reverse("access", args=[sale.slug]))
    context = {
        "sale": sale,
        "code": code,
        "is_private": sale.is_private(timezone.now()),
        "lacks_access": lacks_access(sale, shopper),
    }
    return render_with_refusal(request, "storefront/access.html", context, refusal)


def ask_for_code(sale: SaleTerms, *, then: str) -> HttpResponse:
    return redirect(reverse("access", args=[sale.slug], query={"next": then}))
