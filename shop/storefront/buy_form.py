"""What a shopper is about to order. It is all in the address, so it lasts through a sign-in and a queue:

/sales/midnight/buy/?sku=A&sku=B&units=1&units=2&key=…
"""

import re
from itertools import zip_longest

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext as _

from shop.checkout.request import KEY_PATTERN, MOST_LINES, MOST_OF_A_LINE
from shop.infra.refusals import NotFound
from shop.orders.models import KEY_LENGTH
from shop.snapshots.availability import Availability


class BuyForm(forms.Form):
    key = forms.RegexField(KEY_PATTERN, max_length=KEY_LENGTH, widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, availability: Availability) -> None:
        skus, units = request.GET.getlist("sku"), request.GET.getlist("units")
        if not 1 <= len(skus) <= MOST_LINES or not availability.offers.keys() >= set(skus):
            raise NotFound(_("That product is not in this sale."))
        super().__init__(request.POST if request.method == "POST" else None, initial={"key": key_of(request)})

        self.field_names: dict[str, str] = {}  # By SKU.
        for number, (sku, count) in enumerate(dict(zip_longest(skus, units[: len(skus)], fillvalue="1")).items(), 1):
            name = self.field_names[sku] = "quantity" if number == 1 else f"quantity-{number}"
            self.fields[name] = forms.IntegerField(min_value=1, max_value=MOST_OF_A_LINE, initial=count)
            self.fields[name].widget.attrs["max"] = min(availability.sale.limit or MOST_OF_A_LINE, MOST_OF_A_LINE)

    @property
    def quantities(self) -> dict[str, int]:
        return {sku: self.cleaned_data[name] for sku, name in self.field_names.items()}


def key_of(request: HttpRequest) -> str:
    """The idempotency key that the form sent, or else the one in the page's address, or nothing."""
    if sent := request.POST.get("key", "").strip():
        return sent
    key = request.GET.get("key", "")
    return key if re.fullmatch(r"[\w-]{1,64}", key, re.ASCII) else ""
