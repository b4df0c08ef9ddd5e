from typing import Any

from django import forms


class ChangesOnlyForm(forms.ModelForm):
    """Saves what its user changed. A form that was open while someone else saved does not put the old values back."""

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
