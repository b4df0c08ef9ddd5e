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


class LongSelect(forms.Select):
    """Django renders two templates for each option, which for 250 countries is most of the page's time."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        rows = ((code, " selected" if code == (value or "") else "", label) for code, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), options)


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
        names = ", ".join(sale.destinations.values())
        hint = (
            _("This sale ships to %(names)s only.") if sale.ships_to else _("Must be a country's ISO code, such as VN.")
        )
        self.fields["country"] = forms.ChoiceField(
            label=_("Country"),
            choices=[("", _("Choose")), *sale.destinations.items()],
            widget=LongSelect,
            error_messages={"invalid_choice": hint % {"names": names}},
        )
        for name, token in AUTOCOMPLETE.items():
            self.fields[name].widget.attrs["autocomplete"] = f"shipping {token}"
