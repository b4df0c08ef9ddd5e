from typing import Any

from django import forms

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


class AddressForm(forms.ModelForm):
    """Checks an address for the storefront and the API alike."""

    class Meta:
        model = Address
        fields = ["name", "line1", "line2", "city", "postal_code", "country"]

    def __init__(self, *args: Any, sale: Sale, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = ", ".join(sale.destinations.values())
        hint = f"This sale ships to {names} only." if sale.ships_to else "Must be a country's ISO code, such as VN."
        self.fields["country"] = forms.ChoiceField(
            choices=[("", "Choose"), *sale.destinations.items()], error_messages={"invalid_choice": hint}
        )
        for name, token in AUTOCOMPLETE.items():
            self.fields[name].widget.attrs["autocomplete"] = f"shipping {token}"
