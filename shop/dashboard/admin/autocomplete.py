from typing import Any

from django.contrib.admin.widgets import AutocompleteSelect


class Autocomplete(AutocompleteSelect):
    """Django's looks up whatever was sent in order to show it again, and fails on what is no id."""

    def optgroups(self, name: str, value: Any, attrs: Any = None) -> Any:
        return super().optgroups(name, [each for each in value if each.isdecimal() and len(each) <= 19], attrs)
