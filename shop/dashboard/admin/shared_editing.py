"""For pages that two members of staff may have open at once."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.db import IntegrityError, connection, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from .rows import Rows


class SharedEditing(admin.ModelAdmin):
    """Saves of one thing take turns, and whoever comes second is told what has changed."""

    why_kept = ""  # If `has_delete_permission` refuses some for their state, what to do instead.

    def lock_for_saving(self, obj: Any) -> bool:
        """False if it has just been deleted. `obj` is None for a new one. Checkout does not wait for this lock."""
        return obj is None or self.model._default_manager.select_for_update(no_key=True).filter(pk=obj.pk).exists()

    def changeform_view(self, request: HttpRequest, object_id: Any = None, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return super().changeform_view(request, object_id, *args, **kwargs)
        try:
            return self._save(request, object_id, *args, **kwargs)
        except IntegrityError:  # A colleague or a shopper got in after the form was checked. Now it will say so.
            return self._save(request, object_id, *args, **kwargs)

    @transaction.atomic
    def _save(self, request: Any, object_id: str | None, *args: Any, **kwargs: Any) -> HttpResponse:
        obj = self.get_object(request, unquote(object_id)) if object_id else None
        if ((obj or not object_id) and self.lock_for_saving(obj)) or not self.has_change_permission(request):
            return super().changeform_view(request, object_id, *args, **kwargs)
        gone = f"This {self.opts.verbose_name} was deleted while you had it open."
        if self.get_inlines(request, None) or not self.has_add_permission(request):
            return self._to_the_list(request, f"{gone} Nothing was saved.")
        request.form_error = f"{gone} Save again to add it back."
        return super().changeform_view(request, None, self._url("add"))

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)
        if not (error := getattr(request, "form_error", "")):
            return form

        class Refused(form):  # type: ignore[misc]
            def clean(self) -> None:
                raise forms.ValidationError(error)

        return Refused

    def get_formset_kwargs(self, request: HttpRequest, obj: Any, inline: Any, prefix: str) -> dict[str, Any]:
        ours = {"request": request} if issubclass(inline.formset, Rows) else {}
        return super().get_formset_kwargs(request, obj, inline, prefix) | ours

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        connection.check_constraints()  # Now, and not at the commit, by when the user has been told of success.
        self._warn(request, formsets)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:  # type: ignore[override]
        self._warn(request, [each.formset for each in context["inline_admin_formsets"]])
        if request.GET and not kwargs["form_url"]:  # Or the list's filters would replace the page of rows.
            kwargs["form_url"] = f"?{request.GET.urlencode()}"
        return super().render_change_form(request, context, **kwargs)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        response = super().response_change(request, obj)
        if "_continue" in request.POST and response.status_code == 302:
            response["Location"] = request.get_full_path()  # The same page of rows.
        return response

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        try:
            return self._delete(request, object_id, extra_context)
        except IntegrityError:
            return self._delete(request, object_id, extra_context)

    def _delete(self, request: HttpRequest, object_id: str, extra_context: Any) -> HttpResponse:
        if request.method == "POST" and self.has_delete_permission(request):  # It was allowed when the page was shown.
            if not (obj := self.get_object(request, unquote(object_id))):
                return self._to_the_list(request, f"This {self.opts.verbose_name} has been deleted already.")
            if self.why_kept and not self.has_delete_permission(request, obj):
                self.message_user(request, self.why_kept, messages.ERROR)
                return redirect(self._url("change", obj.pk))
        return super().delete_view(request, object_id, extra_context)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        connection.check_constraints()

    def _warn(self, request: HttpRequest, formsets: list[Any]) -> None:
        for formset in formsets:
            for warning in getattr(formset, "warnings", ()):
                self.message_user(request, warning, messages.WARNING)

    def _to_the_list(self, request: HttpRequest, warning: str) -> HttpResponse:
        self.message_user(request, warning, messages.WARNING)
        return redirect(self._url("changelist"))

    def _url(self, page: str, *args: Any) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{page}", args=args)
