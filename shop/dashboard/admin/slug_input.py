from django.contrib.admin.widgets import AdminTextInputWidget


class SlugInput(AdminTextInputWidget):
    """In place of `prepopulated_fields`. It follows the form's `name` until something is typed in it."""

    class Media:
        js = ["admin/js/urlify.js", "dashboard/slug.js"]

    def __init__(self, attrs: dict[str, str] | None = None) -> None:
        super().__init__({"data-slug-of": "name", **(attrs or {})})
