"""The form that asks which of a catalogue file's columns is which."""

from typing import Any

from django import forms
from django.utils.text import Truncator, capfirst

from shop.catalog.importing.columns import LABELS, Header

AS_FOUND, NONE = "found", "none"


def describe(header: Header) -> dict[str, Any]:
    """What the form needs, as JSON."""
    found = {column: header.titles[at] for column, at in header.found.items() if column in LABELS}
    if "variant" not in found and header.has("option", "options", "attribute", "trait", "children"):
        found["variant"] = "The file's options"
    if "description" not in found and header.has("summary"):
        found["description"] = header.titles[header.found["summary"]]
    return {"titles": list(header.titles.items()), "found": found, "doubts": header.doubts}


class ColumnsForm(forms.Form):
    skip_bad_rows = forms.BooleanField(required=False, label="Leave out the rows that have a problem")

    def __init__(self, options: dict[str, Any], data: Any = None) -> None:
        """`options` are those that the file was last read with."""
        super().__init__(data, initial={"skip_bad_rows": options.get("skip_bad_rows")}, label_suffix="")
        header, answers = options["header"], options.get("columns", {})
        titles = [(f"#{at}", f"{at}. {Truncator(title).chars(60)}") for at, title in header["titles"]]
        for column, label in LABELS.items():
            none = (NONE, "None: make SKUs from the names" if column == "sku" else "None")
            if column in header["doubts"]:
                first, initial = [("", "Choose…")], ""
            elif column in answers:
                first, initial = [(AS_FOUND, "Find it by its title")], answers[column] or NONE
            else:
                first, initial = [(AS_FOUND, Truncator(header["found"].get(column, "None found")).chars(60))], AS_FOUND
            self.fields[column] = forms.ChoiceField(
                label=capfirst(label), choices=[*first, *titles, none], initial=initial
            )

    @property
    def columns(self) -> list[forms.BoundField]:
        return [self[column] for column in LABELS]

    def options(self) -> dict[str, Any]:
        """For `read_file`."""
        given = {column: self.cleaned_data[column] for column in LABELS}
        answers = {column: "" if answer == NONE else answer for column, answer in given.items() if answer != AS_FOUND}
        return {"columns": answers, "skip_bad_rows": self.cleaned_data["skip_bad_rows"]}
