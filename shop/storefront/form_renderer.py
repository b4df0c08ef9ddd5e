from typing import Any

from django.forms.renderers import DjangoTemplates
from django.utils.html import conditional_escape
from django.utils.safestring import mark_safe

PLAIN_INPUTS = {f"django/forms/widgets/{kind}.html" for kind in ("text", "number", "hidden", "tel", "email")}


class Renderer(DjangoTemplates):
    """The same HTML as Django's own, which renders three templates for each input: a tenth of a checkout's time."""

    def render(self, template_name: str, context: dict[str, Any], request: Any = None) -> str:
        if template_name not in PLAIN_INPUTS:
            return super().render(template_name, context, request)
        widget = context["widget"]
        value = {} if widget["value"] is None else {"value": str(widget["value"])}
        attributes = [*{"type": widget["type"], "name": widget["name"], **value}.items(), *widget["attrs"].items()]
        parts = [
            name if text is True else f'{name}="{conditional_escape(text)}"'
            for name, text in attributes
            if text is not False
        ]
        return mark_safe(f"<input {' '.join(parts)}>")
