"""The sale's form. It is stricter than the model, since it knows that a person is typing, and when."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.utils import timezone
from django.utils.dateformat import format as format_date

from shop.access.codes import plain_code
from shop.catalog.slugs import slug_of
from shop.infra.changes_only import KeepsWhatItFirstShowed
from shop.sales.countries import countries
from shop.sales.models import Sale

from .sale_kinds import OWN_FIELDS, Kind
from .slug_input import SlugInput

FURTHEST_AHEAD = timedelta(days=5 * 366)
SHORTEST_WAIT = 30  # Seconds. Nobody orders or pays in less.
SHORTEST_CODE = 4


class RemembersWhatItShowed(forms.ModelForm):
    """A field counts as changed only if the user changed it, and not if a colleague did while the form was open."""

    bound_field_class = KeepsWhatItFirstShowed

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
    kind = forms.ChoiceField(
        choices=Kind.choices,
        required=False,
        help_text="A waiting room lets a crowd in at a steady rate. A raffle draws its winners from those who enter.",
    )
    draws_at = forms.DateTimeField(
        widget=MomentInput, required=False, help_text="Shoppers enter from the start until then."
    )
    public_at = forms.DateTimeField(widget=MomentInput, required=False, help_text="Leave it empty for never.")
    narrow_anyway = forms.BooleanField(
        label="Take these countries out anyway", required=False, widget=forms.HiddenInput
    )

    class Media:
        js = [forms.Script("dashboard/sale-form.js", type="module")]

    class Meta:
        widgets = {"description": forms.Textarea({"rows": 3}), "slug": SlugInput}
        labels = {
            "slug": "Web address",
            "limit": "Limit for each customer",
            "shipping_fee": f"Shipping fee ({settings.CURRENCY})",
            "queue_rate": "Admission rate",
            "turn_seconds": "Seconds to order in",
            "hold_seconds": "Seconds to pay in",
            "offer_seconds": "Seconds to pay for an offer",
        }
        help_texts = {
            "slug": "Its last part: the sale's page is /sales/this-name/.",
            "shipping_fee": "For each order to a country that has no shipping rate.",
            "queue_rate": "Shoppers let in each second. You can change it mid-sale.",
            "shared_code": "One for everyone. After saving, you can also make single-use codes and invite people.",
            "offer_seconds": "For a raffle's winner, or the next on a waiting list. An hour is 3600.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        now, zone = timezone.localtime().replace(second=0, microsecond=0), timezone.get_current_timezone_name()
        self.fields["starts_at"].initial = now
        self.fields["starts_at"].label, self.fields["ends_at"].label = f"Starts ({zone} time)", f"Ends ({zone} time)"
        self.fields["starts_at"].help_text = f"In {zone} it is now {format_date(now, 'H:i, l j F')}."
        self.fields["draws_at"].label = f"Draw ({zone} time)"
        self.fields["public_at"].label = f"Opens to everyone ({zone} time)"
        self.initial["kind"] = Kind.of(self.instance).value
        if slug := self.fields.get("slug"):
            slug.required = False

    @property
    def changed_columns(self) -> list[str]:
        return [name for name in self.changed_data if name not in {"kind", "narrow_anyway"}]

    def clean_slug(self) -> Any:
        if not (slug := self.cleaned_data["slug"] or slug_of(self.cleaned_data.get("name", ""))):
            raise forms.ValidationError("Give one, in Latin letters, digits and hyphens.")
        others = Sale.objects.unfinished().exclude(pk=self.instance.pk)
        if slug != self.instance.slug and (other := others.filter(former_slugs__contains=[slug]).first()):
            raise forms.ValidationError(f"This was the address of “{other}”, and its links still lead there.")
        return slug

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

    def clean_offer_seconds(self) -> Any:
        return self._long_enough("offer_seconds", "pay")

    def clean_draws_at(self) -> Any:
        if (moment := self._entered_moment("draws_at")) and moment <= timezone.now():
            raise forms.ValidationError("This time has passed.")
        return self.cleaned_data["draws_at"]

    def clean_public_at(self) -> Any:
        self._entered_moment("public_at")
        return self.cleaned_data["public_at"]

    def clean_shared_code(self) -> Any:
        if (code := self.entered("shared_code")) and len(plain_code(code)) < SHORTEST_CODE:
            raise forms.ValidationError(f"This is too easy to guess. Use at least {SHORTEST_CODE} letters or digits.")
        return self.cleaned_data["shared_code"]

    def clean_turn_seconds(self) -> Any:
        return self._long_enough("turn_seconds", "order")

    def clean(self) -> None:
        super().clean()
        self._settle_kind()
        self._check_order_of_times()
        if self.instance.pk:
            self._protect_raffle()
            self._warn_of_stranded_holds()

    def _settle_kind(self) -> None:
        """Choosing a kind empties the others' fields. Otherwise what a colleague has stored meanwhile is judged."""
        values, kind = self.cleaned_data, self.cleaned_data.get("kind")
        for owner, fields in OWN_FIELDS.items():
            for name, empty in fields.items():
                if kind and kind != owner and "kind" in self.changed_data:
                    self.errors.pop(name, None)
                    values[name] = empty
                    if name not in self.changed_data and getattr(self.instance, name) != empty:
                        self.changed_data.append(name)
                elif name not in self.changed_data:
                    values[name] = getattr(self.instance, name)
        needed = {"queue": "queue_rate", "raffle": "draws_at"}.get(kind or "")
        if needed and needed in values and not values[needed] and {"kind", needed} & set(self.changed_data):
            self.add_error(needed, "This kind of sale needs one. Give it, or choose another kind.")

    def _check_order_of_times(self) -> None:
        def is_out_of_order(first: str, second: str) -> bool:
            one, other = self.cleaned_data.get(first), self.cleaned_data.get(second)
            return bool(one and other and other <= one and (self.entered(first) or self.entered(second)))

        if is_out_of_order("draws_at", "ends_at"):
            self.add_error(
                "ends_at", "A raffle must end after its draw. Leave time for wins that lapse to be passed on."
            )
        if self.cleaned_data.get("needs_code") and is_out_of_order("starts_at", "public_at"):
            self.add_error("public_at", "This must be after the start, or nobody would need a code.")

    def _protect_raffle(self) -> None:
        sale, before = self.instance, self.initial["draws_at"]
        if "draws_at" not in self.changed_data or (after := self.cleaned_data.get("draws_at", before)) == before:
            return
        field = "draws_at" if after else "kind"
        if before and before <= timezone.now() and sale.is_published:
            self.add_error(field, "This raffle's entries have closed, so its draw cannot be moved or taken back.")
        elif not after and sale.entries.exists():
            self.add_error(field, "Shoppers have entered this raffle. To call it off, end it in its control room.")
        elif not before and (sale.orders.exists() or sale.entries.exists()):
            self.add_error(field, "This sale has begun to sell, so it cannot become a raffle. Set up another.")

    def _warn_of_stranded_holds(self) -> None:
        kept = self.cleaned_data.get("ships_to")
        if not kept or "ships_to" not in self.changed_data or self.cleaned_data["narrow_anyway"]:
            return
        dropped, holds = self.instance.destinations.keys() - set(kept), self.instance.orders.still_held()
        if dropped:
            known, unknown = holds.filter(address__country__in=dropped).count(), holds.filter(address=None).count()
            if known or unknown:
                self.fields["narrow_anyway"].widget = forms.CheckboxInput()
                self.add_error(
                    "ships_to",
                    f"Unpaid orders that are going to a country that you are taking out: {known:,}. "
                    f"With no address yet: {unknown:,}. Their buyers could pay only for a country that is left. "
                    "Pause the sale until they are settled, or tick the box below.",
                )

    def _entered_moment(self, name: str) -> Any:
        if (moment := self.entered(name)) and moment > timezone.now() + FURTHEST_AHEAD:
            raise forms.ValidationError("This is more than five years away. Check the year.")
        return moment

    def _long_enough(self, name: str, task: str) -> Any:
        if (seconds := self.entered(name)) and seconds < SHORTEST_WAIT:
            raise forms.ValidationError(f"This is in seconds, and a shopper needs at least {SHORTEST_WAIT} to {task}.")
        return self.cleaned_data[name]
