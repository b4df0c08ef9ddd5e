import uuid
from typing import Any

from django import forms

from shop.inventory.models import MOST_UNITS
from shop.sales.models import FASTEST_QUEUE, SLOWEST_QUEUE, Sale


class StepForm(forms.Form):
    """Its cleaned data are the step's arguments."""

    def __init__(self, data: Any = None, *, sale: Sale) -> None:
        super().__init__(data, label_suffix="")


class RateForm(StepForm):
    rate = forms.FloatField(label="Shoppers let in each second", min_value=SLOWEST_QUEUE, max_value=FASTEST_QUEUE)

    def __init__(self, data: Any = None, *, sale: Sale) -> None:
        super().__init__(data, sale=sale)
        self.initial = {"rate": f"{sale.queue_rate or 0:g}"}


class StockForm(StepForm):
    offer: forms.ModelChoiceField = forms.ModelChoiceField(None, empty_label=None)
    direction = forms.TypedChoiceField(
        label="Change", choices=[(1, "Add"), (-1, "Remove")], coerce=int, initial=1, widget=forms.RadioSelect
    )
    units = forms.IntegerField(min_value=1, max_value=MOST_UNITS)
    reason = forms.CharField(max_length=200)
    form_key = forms.UUIDField(initial=uuid.uuid4, widget=forms.HiddenInput)

    def __init__(self, data: Any = None, *, sale: Sale) -> None:
        super().__init__(data, sale=sale)
        self.fields["offer"].queryset = sale.offers.on_sale().select_related("variant__product")  # type: ignore[attr-defined]

    def clean(self) -> None:
        if {"units", "direction"} <= self.cleaned_data.keys():
            self.cleaned_data["units"] *= self.cleaned_data.pop("direction")
