from typing import Any

from django import forms
from django.utils.safestring import SafeString


class KeepsWhatItFirstShowed(forms.BoundField):
    """A list that was empty sends no hidden initial value. After an error Django would put the user's choice in its
    place, so that the next save would see no change, and lose it."""

    def as_hidden(self, attrs: Any = None, **kwargs: Any) -> SafeString:
        was_empty = self.form.is_bound and self.html_initial_name not in self.form.data
        if kwargs.get("only_initial") and was_empty and self.field.hidden_widget is forms.MultipleHiddenInput:
            return SafeString()
        return super().as_hidden(attrs, **kwargs)


class ChangesOnlyForm(forms.ModelForm):
    """Saves what its user changed. A form that was open while someone else saved does not put the old values back."""

    bound_field_class = KeepsWhatItFirstShowed

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.stored_fields = (
            [] if self.instance._state.adding else [name for name in self.fields if name in self.initial]
        )
        for name in self.stored_fields:
            self.fields[name].show_hidden_initial = not self.fields[name].disabled

    def clean(self) -> dict[str, Any]:
        super().clean()
        if any(self[name].html_initial_name in self.data for name in self.stored_fields):  # A program may send none.
            for name in (self.cleaned_data.keys() & self.stored_fields) - set(self.changed_data):
                is_many = self.instance._meta.get_field(name).many_to_many
                self.cleaned_data[name] = self.initial[name] if is_many else getattr(self.instance, name)
        return self.cleaned_data
