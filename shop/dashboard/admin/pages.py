from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest
from django.utils.html import format_html_join

from shop.dashboard.templatetags.merchant import moment
from shop.infra.changes_only import ChangesOnlyForm
from shop.pages.links import written_pages
from shop.pages.models import Kind, Page, PageVersion

from .shared_editing import SharedEditing


@admin.register(Page)
class PageAdmin(SharedEditing):
    form = ChangesOnlyForm
    actions = None

    def get_readonly_fields(self, request: HttpRequest, obj: Page | None = None) -> list[str]:
        return ["kind", "versions"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Page | None = None) -> list[Any]:
        return ["kind", "text", *(["versions"] if obj else [])]

    def versions(self, page: Page) -> str:
        versions = PageVersion.objects.filter(kind=page.kind).defer("text").reverse()
        rows = ((version.get_absolute_url(), moment(version.saved_at)) for version in versions)
        return format_html_join("", '<a href="{}">{}</a><br>', rows)

    def save_model(self, request: HttpRequest, obj: Page, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        transaction.on_commit(written_pages)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and Page.objects.count() < len(Kind)

    def has_delete_permission(self, request: HttpRequest, obj: Page | None = None) -> bool:
        return False  # Mail that has been sent links to it.
