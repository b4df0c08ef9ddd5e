"""Where a buyer can follow a parcel."""

import re
from urllib.parse import quote

# Add your own carriers here. Any other is shown by its name and number, with no link.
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
