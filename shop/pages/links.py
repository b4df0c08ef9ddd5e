"""Only a page that has been written is linked."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.db.models import Max, QuerySet
from django.urls import reverse
from django.utils.translation import get_language, gettext_noop

from shop.infra.compiled import compiled_rows
from shop.infra.recent import recent
from shop.infra.refusals import Refusal

from .models import Kind, Page, PageVersion

CACHE_KEY = "pages"


class TermsChanged(Refusal):
    code = "terms_changed"
    message = gettext_noop("The terms of sale have just changed. Read them, and then continue.")


def written_pages() -> set[str]:
    """Pages that use SQL anyway call this, and so keep the cache filled for those that must not."""
    written = set(current_versions())
    cache.set(CACHE_KEY, written, timeout=None)
    return written


def links(written: set[str] | str = "") -> list[tuple[str, str]]:
    """Titles and paths, with no SQL. A template that was not given `written` passes an empty string."""
    known = written if isinstance(written, set) else cache.get(CACHE_KEY) or ()
    return _links_to(frozenset(known), get_language())


@lru_cache
def _links_to(kinds: frozenset[str], language: str) -> list[tuple[str, str]]:
    return [(str(kind.label), reverse("page", args=[kind])) for kind in Kind if kind in kinds]


def links_for_mail(terms: PageVersion | None = None) -> list[tuple[str, str]]:
    """It may be read years later, so it links to the terms as they were."""
    written, kept = current_versions(), {terms.kind: terms} if terms else {}
    pages = [kept.get(kind) or Page(kind=kind) for kind in Kind if kind in written]
    return [(str(page), settings.SITE_URL + page.get_absolute_url()) for page in pages]


def current_versions() -> dict[str, int]:
    """The id of each page's newest text."""
    return dict(newest_of_each_kind())


@compiled_rows
def newest_of_each_kind() -> QuerySet[PageVersion, Any]:
    return PageVersion.objects.values_list("kind").annotate(Max("id"))


recent_versions = recent(current_versions)
