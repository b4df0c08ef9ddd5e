"""The sale's form. It is stricter than the model, since it knows that a person is typing, and when."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.utils import timezone
from django.utils.dateformat import format as format_date

from shop.sales.countries import countries

FURTHEST_AHEAD = timedelta(days=5 * 366)
SHORTEST_WAIT = 30  # Seconds. Nobody orders or pays in less.


class RemembersWhatItShowed(forms.ModelForm):
    """A field counts as changed only if the user changed it, and not if a colleague did while the form was open."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def entered(self, name: str) -> Any:
        """What the user gave, or None if they left the field as it was. An old value is not judged again."""
        return self.cleaned_data[name] if self.instance._state.adding or name in self.changed_data else None


class MomentInput(forms.DateTimeInput):
    """The browser's own picker. It shows seconds only to a time that has them."""

    input_type = "datetime-local"

    def format_value(self, value: Any) -> Any:
        return value.isoformat(timespec="seconds").removesuffix(":00") if isinstance(value, datetime) else value


class SaleForm(RemembersWhatItShowed):
    starts_at = forms.DateTimeField(widget=MomentInput)
    ends_at = forms.DateTimeField(widget=MomentInput, required=False, help_text="Leave it empty for no end.")
    ships_to = forms.MultipleChoiceField(
        choices=lambda: countries().items(),
        required=False,
        help_text="Choose none to ship everywhere.",
        widget=FilteredSelectMultiple("countries", is_stacked=False),
    )

    class Meta:
        widgets = {"description": forms.Textarea({"rows": 3})}
        labels = {
            "slug": "Web address",
            "limit": "Limit for each customer",
            "shipping_fee": f"Shipping fee ({settings.CURRENCY})",
            "queue_rate": "Admission rate",
            "turn_seconds": "Seconds to order in",
            "hold_seconds": "Seconds to pay in",
        }
        help_texts = {
            "slug": "Its last part: the sale's page is /sales/this-name/.",
            "shipping_fee": "For each order to a country that has no shipping rate.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        now, zone = timezone.localtime().replace(second=0, microsecond=0), timezone.get_current_timezone_name()
        self.fields["starts_at"].initial = now
        self.fields["starts_at"].label, self.fields["ends_at"].label = f"Starts ({zone} time)", f"Ends ({zone} time)"
        self.fields["starts_at"].help_text = f"In {zone} it is now {format_date(now, 'H:i, l j F')}."

    def clean_starts_at(self) -> Any:
        if (moment := self._entered_moment("starts_at")) and moment < timezone.now() - timedelta(days=1):
            raise forms.ValidationError("This is more than a day ago. Check the date.")
        return self.cleaned_data["starts_at"]

    def clean_ends_at(self) -> Any:
        if (moment := self._entered_moment("ends_at")) and moment <= timezone.now():
            raise forms.ValidationError("This time has passed. To end a sale now, use its control room.")
        return self.cleaned_data["ends_at"]

    def clean_hold_seconds(self) -> Any:
        return self._long_enough("hold_seconds", "pay")

    def clean_turn_seconds(self) -> Any:
        return self._long_enough("turn_seconds", "order")

    def _entered_moment(self, name: str) -> Any:
        if (moment := self.entered(name)) and moment > timezone.now() + FURTHEST_AHEAD:
            raise forms.ValidationError("This is more than five years away. Check the year.")
        return moment

    def _long_enough(self, name: str, task: str) -> Any:
        if (seconds := self.entered(name)) and seconds < SHORTEST_WAIT:
            raise forms.ValidationError(f"This is in seconds, and a shopper needs at least {SHORTEST_WAIT} to {task}.")
        return self.cleaned_data[name]
