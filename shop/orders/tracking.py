"""Where a buyer can follow a parcel."""

import re
from dataclasses import asdict, dataclass
from urllib.parse import quote

from django import forms
from django.core.validators import RegexValidator, URLValidator

from .models import Order

# Add your own carriers here. Any other has a link only if staff give one.
TRACKING_PAGES = {
    "Australia Post": "https://auspost.com.au/mypost/track/details/{}",
    "Canada Post": "https://www.canadapost-postescanada.ca/track-reperage/en#/search?searchFor={}",
    "DHL": "https://www.dhl.com/global-en/home/tracking.html?tracking-id={}",
    "FedEx": "https://www.fedex.com/fedextrack/?trknbr={}",
    "GHN": "https://donhang.ghn.vn/?order_code={}",
    "Royal Mail": "https://www.royalmail.com/track-your-item#/tracking-results/{}",
    "UPS": "https://www.ups.com/track?tracknum={}",
    "USPS": "https://tools.usps.com/go/TrackConfirmAction?tLabels={}",
}
OTHER_NAMES = {
    "AusPost": "Australia Post",
    "Federal Express": "FedEx",
    "Giao Hàng Nhanh": "GHN",
    "Postes Canada": "Canada Post",
    "United Parcel Service": "UPS",
    "United States Postal Service": "USPS",
    "US Postal Service": "USPS",
}


@dataclass(frozen=True)
class Tracking:
    carrier: str = ""
    tracking_number: str = ""  # Several parcels' numbers have commas between them.
    tracking_url: str = ""  # In place of the carrier's usual page.

    def columns(self) -> dict[str, str]:
        link = self.tracking_url or tracking_link(self.carrier, self.tracking_number.partition(",")[0])
        return asdict(self) | {"tracking_url": link}

    def is_on(self, order: Order) -> bool:
        return all(getattr(order, name) == value for name, value in self.columns().items())


NO_TRACKING = Tracking()
ONE_LINE = RegexValidator(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]", "Must be one line of text.", None, True)


class TrackingForm(forms.Form):
    """Checks what staff type, the warehouse's file and the staff API alike."""

    carrier = forms.CharField(
        max_length=100, required=False, validators=[ONE_LINE], widget=forms.TextInput({"list": "carriers"})
    )
    tracking_number = forms.CharField(max_length=100, required=False, validators=[ONE_LINE])
    tracking_url = forms.CharField(
        label="Tracking link",
        max_length=1000,
        required=False,
        validators=[ONE_LINE, URLValidator(["http", "https"], message="Must be a link that starts with https://.")],
        help_text="Only for a carrier that is not in the list.",
        widget=forms.URLInput,
    )

    def clean_tracking_number(self) -> str:
        number: str = self.cleaned_data["tracking_number"]
        if len(tracking_link(self.cleaned_data.get("carrier", ""), number)) > 1000:
            raise forms.ValidationError("Too long for a link.")
        return number

    @property
    def tracking(self) -> Tracking:
        return Tracking(**self.cleaned_data)


def tracking_link(carrier: str, tracking_number: str) -> str:
    """Empty if there is none. A carrier may be followed by its service, as in "UPS Ground"."""
    words = _words(carrier)
    starts = {"".join(words[:count]) for count in range(1, len(words) + 1)}
    for name in [*TRACKING_PAGES, *OTHER_NAMES]:
        if tracking_number and "".join(_words(name)) in starts:
            page = TRACKING_PAGES[OTHER_NAMES.get(name, name)]
            return page.format(quote(tracking_number.replace(" ", ""), safe=""))
    return ""


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold())
