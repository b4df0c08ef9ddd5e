"""Fill in a page's form as a browser would."""

from html.parser import HTMLParser


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select = {}, None

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        kind, name = attributes.get("type"), attributes.get("name")
        if tag == "select":
            self.select = name
        elif tag == "option" and "selected" in attributes:
            self.values.setdefault(self.select, []).append(attributes["value"])
        elif (
            tag == "input" and name and (kind not in {"submit", "file", "checkbox", "radio"} or "checked" in attributes)
        ):
            self.values[name] = attributes.get("value", "on" if kind == "checkbox" else "")


def form_of(response):
    """What the page would send if nothing were changed."""
    fields = _Fields()
    fields.feed(response.text)
    return fields.values
