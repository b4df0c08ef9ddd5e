"""The one form that checks an address, for the storefront, the API and the admin."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import phonenumbers
from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from shop.sales.countries import countries
from shop.sales.models import Sale

from . import postal
from .models import ADDRESS_FIELDS, Address, Status

AUTOCOMPLETE = {
    "name": "name",
    "line1": "address-line1",
    "line2": "address-line2",
    "city": "address-level2",
    "region": "address-level1",
    "postal_code": "postal-code",
    "country": "country",
    "phone": "tel",
}
# By the library's word for each. It has rarer ones, which get the field's own label.
REGION_LABELS = {"state": _("State"), "province": _("Province"), "county": _("County"), "prefecture": _("Prefecture")}
POSTAL_CODE_LABELS = {"zip": _("ZIP code"), "pin": _("PIN code"), "eircode": _("Eircode")}
BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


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


class RegionInput(forms.TextInput):
    """Text with suggestions. A list to choose from would be the wrong country's until the page is drawn again."""

    regions: dict[str, str] = {}

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = super().render(name, value, {**(attrs or {}), "list": f"{name}-choices"}, renderer)
        options = _options(tuple(self.regions.items()), None)
        return format_html('{}<datalist id="{}-choices">{}</datalist>', box, name, options)

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False  # Or the last country's region would stay in the address.


class AddressForm(forms.ModelForm):
    """Its fields follow the country that it was given."""

    field_order = ["country"]

    class Meta:
        model = Address
        fields = list(ADDRESS_FIELDS)
        labels = {
            "name": _("Full name"),
            "line1": _("Address"),
            "line2": _("Flat, floor or district"),
            "city": _("City"),
            "region": _("State or province"),
            "postal_code": _("Postal code"),
        }
        widgets = {"region": RegionInput}

    def __init__(self, *args: Any, sale: Sale, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sale, self.destinations = sale, sale.destinations
        self.is_blank = not (self.is_bound or self.instance.pk or any(self.initial.values()))
        if self.instance.pk and self.instance.order.status == Status.PAID:  # The sale may have dropped it since.
            self.destinations[self.instance.country] = countries().get(self.instance.country, self.instance.country)
        if len(self.destinations) == 1:
            self.initial["country"] = next(iter(self.destinations))
        self.fields["country"] = forms.CharField(label=_("Country"), widget=CountrySelect(self.destinations))
        self.fields["phone"] = forms.CharField(
            label=_("Phone"), required=sale.needs_phone, max_length=40, widget=forms.TelInput
        )
        for name, token in AUTOCOMPLETE.items():
            self.fields[name].widget.attrs["autocomplete"] = f"shipping {token}"
        self.destination = code if (code := self._typed("country")) in self.destinations else ""
        self._follow(postal.country(self.destination))

    def _follow(self, rules: postal.Country) -> None:
        self.rules, region, postal_code = rules, self.fields["region"], self.fields["postal_code"]
        region.label = REGION_LABELS.get(rules.region_kind, region.label)
        region.widget.regions = rules.regions
        postal_code.label = POSTAL_CODE_LABELS.get(rules.postal_code_kind, postal_code.label)
        for name in postal.PARTS.values():
            field = self.fields[name]
            field.required = name in rules.required
            field.error_messages["required"] = _("An address in this country needs this.")
            # Not `required`: with no script, the browser would hold the next country to this one's rules.
            field.widget.use_required_attribute = lambda initial: False
            field.widget.attrs["aria-required"] = "true" if field.required else "false"

    @property
    def unused(self) -> set[str]:
        """The fields that this country's addresses do not have. A page hides them, and what they hold is dropped."""
        return {"region", "postal_code"} - self.rules.parts

    def so_far(self) -> Address | None:
        """Whatever has been typed, unchecked, for a preview of the total. None until there is a country."""
        typed = {name: "" if name in self.unused else self._typed(name) for name in ADDRESS_FIELDS}
        return (
            Address(**typed | {"region": self.rules.region_code(typed["region"]) or ""}) if self.destination else None
        )

    def clean_country(self) -> str:
        if self.destination:
            return self.destination
        if self.sale.ships_to:
            names = ", ".join(self.destinations.values())
            raise forms.ValidationError(_("This sale ships to %(names)s only."), params={"names": names})
        raise forms.ValidationError(_("Must be a country's ISO code, such as VN."))

    def clean_region(self) -> str:
        text = self.cleaned_data["region"]
        if not text or "region" in self.unused:
            return ""
        if code := self.rules.region_code(text):
            return code
        example = next(iter(self.rules.regions))
        message = _("This country has no such place. Give its name or its code, such as %(example)s.")
        raise forms.ValidationError(message, params={"example": self.rules.latin_regions.get(example, example)})

    def clean_postal_code(self) -> str:
        text, region = self.cleaned_data["postal_code"], self.cleaned_data.get("region", "")
        if not text or "postal_code" in self.unused:
            return ""
        if code := self.rules.postal_code(text, region):
            return code
        if self.rules.postal_code(text):
            message = _("This is not a postal code in %(region)s. Check both.")
            raise forms.ValidationError(message, params={"region": self.rules.regions[region]})
        if example := self.rules.example_postal_code(region):
            message = _("A postal code there looks like %(example)s.")
            raise forms.ValidationError(message, params={"example": example})
        raise forms.ValidationError(_("Use digits and Latin letters."))

    def clean_phone(self) -> str:
        if not (text := self.cleaned_data["phone"]) or not self.destination:
            return ""
        with suppress(phonenumbers.NumberParseException):
            if phonenumbers.is_valid_number(number := phonenumbers.parse(text, self.destination)):
                digits = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
                return f"{digits} x{number.extension}" if number.extension else digits
        raise forms.ValidationError(_("This is not a phone number. For one in another country, begin with +."))

    def clean(self) -> None:
        """A program can send line breaks and tabs, which would break a label or a warehouse's import."""
        super().clean()
        for name, text in list(self.cleaned_data.items()):
            if isinstance(text, str) and BREAKS.search(text):
                self.cleaned_data[name] = BREAKS.sub(" ", text).strip()
                if not self.cleaned_data[name] and self.fields[name].required:
                    self.add_error(name, self.fields[name].error_messages["required"])

    def _typed(self, name: str) -> str:
        return str(self[name].value() or "").strip()
