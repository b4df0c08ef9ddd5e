"""Do once, before Gunicorn forks, what each worker would otherwise do while its first shopper waits."""

from pathlib import Path

from django.conf import settings
from django.forms import PasswordInput
from django.http import HttpRequest
from django.template import engines
from django.template.loader import get_template
from django.urls import get_resolver
from django.utils import translation
from django.utils.module_loading import import_string

from shop.catalog.money import format_money
from shop.sales.countries import countries

TEMPLATES = Path(__file__).with_name("templates")


def warm_up() -> None:
    if settings.DEBUG:  # Templates are then read for each request, and may be half written.
        return
    for path in TEMPLATES.rglob("*.html"):
        get_template(str(path.relative_to(TEMPLATES)))
    for rule in settings.PRICING_RULES:
        import_string(rule)
    PasswordInput().render("", None)  # Forms have a template engine of their own.
    for engine in engines.all():
        _ = engine.engine.template_context_processors  # type: ignore[attr-defined]
    translation.get_language_from_request(HttpRequest())
    for language in dict(settings.LANGUAGES):
        with translation.override(language):
            _ = get_resolver().reverse_dict, format_money(0), countries()
