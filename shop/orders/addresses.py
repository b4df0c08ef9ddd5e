from functools import lru_cache
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from shop.sales.models import Sale

from .models import Address

AUTOCOMPLETE = {
    "name": "name",
    "line1": "address-line1",
    "line2": "address-line2",
    "city": "address-level2",
    "postal_code": "postal-code",
    "country": "country",
}


class CountrySelect(forms.Widget):
    """Django's `Select` renders two templates for each option, which for 250 countries is most of the page's time."""

    def __init__(self, countries: dict[str, str]) -> None:
        super().__init__()
        self.countries = countries

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = (value or "") if not value or value in self.countries else None  # A stranger's text is no cache key.
        options = _options((("", str(_("Choose"))), *self.countries.items()), chosen)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), options)


@lru_cache(maxsize=64)
def _options(choices: tuple[tuple[str, str], ...], chosen: str | None) -> SafeString:
    rows = ((code, " selected" if code == chosen else "", label) for code, label in choices)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


class AddressForm(forms.ModelForm):
    """Checks an address for the storefront and the API alike."""

    class Meta:
        model = Address
        fields = ["name", "line1", "line2", "city", "postal_code", "country"]
        labels = {
            "name": _("Full name"),
            "line1": _("Address"),
            "line2": _("Flat, floor or district"),
            "city": _("City"),
            "postal_code": _("Postal code"),
        }

    def __init__(self, *args: Any, sale: Sale, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sale = sale
        self.fields["country"] = forms.CharField(label=_("Country"), widget=CountrySelect(sale.destinations))
        for name, token in AUTOCOMPLETE.items():
            self.fields[name].widget.attrs["autocomplete"] = f"shipping {token}"

    def clean_country(self) -> str:
        code, destinations = self.cleaned_data["country"], self.sale.destinations
        if code in destinations:
            return str(code)
        if self.sale.ships_to:
            names = ", ".join(destinations.values())
            raise forms.ValidationError(_("This sale ships to %(names)s only."), params={"names": names})
        raise forms.ValidationError(_("Must be a country's ISO code, such as VN."))
