"""Accounts and their roles. Only a superuser hands out rights, whatever permissions someone else is given."""

from typing import Any

from allauth.account import admin as allauth_admin
from allauth.account.models import EmailAddress
from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import ActionLocation
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from shop.accounts.models import User
from shop.dashboard.roles import ROLES


def is_owner(request: HttpRequest) -> bool:
    return bool(getattr(request.user, "is_superuser", False))


class RolesField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, group: Group) -> str:
        return f"{group.name}: {ROLES[group.name].summary}" if group.name in ROLES else group.name


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ["email", "roles", "is_active", "date_joined"]
    list_filter = ["is_staff", "groups", "is_active"]
    search_fields = ["email"]
    ordering = ["-id"]
    readonly_fields = ["date_joined", "last_login"]
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("groups")

    def roles(self, user: User) -> str:
        names = ", ".join(sorted(group.name for group in user.groups.all()))
        return "Owner" if user.is_superuser else (names or "None yet") if user.is_staff else "Customer"

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if not is_owner(request):  # Not even the email: whoever sets it can reset the password.
            return [(None, {"fields": ["is_active", "roles", "date_joined", "last_login"]})]
        if obj is None:
            return [(None, {"fields": ["email", "password1", "password2", "groups"]})]
        return [
            (None, {"fields": ["email", "password", "is_active", "groups", "date_joined", "last_login"]}),
            ("Other rights", {"fields": ["is_staff", "is_superuser", "user_permissions"], "classes": ["collapse"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return ["roles", *self.readonly_fields]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            hint = "Someone with a role can sign in to this admin. Roles add up."
            return RolesField(Group.objects.order_by("id"), label="Roles", help_text=hint, required=False)
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if {"groups", "is_superuser"} & set(form.changed_data) and "is_staff" not in form.changed_data:
            obj.is_staff = obj.is_superuser or any(form.cleaned_data.get(key) for key in ("groups", "user_permissions"))
        super().save_model(request, obj, form, change)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> Any:
        if not is_owner(request):
            raise PermissionDenied
        return super().user_change_password(request, id, form_url)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_owner(request)

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        is_colleague = obj is not None and (obj.is_staff or obj.is_superuser)
        return is_owner(request) if is_colleague else super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # The record of what they did would go with them. Make them inactive instead.
        return is_owner(request) and not (obj and LogEntry.objects.filter(user=obj).exists())


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin):
    """The ready-made roles are read-only, since the next `migrate` would undo a change."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_owner(request)

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return is_owner(request) and not (obj and obj.name in ROLES)

    has_delete_permission = has_change_permission


admin.site.unregister(EmailAddress)


@admin.register(EmailAddress)
class EmailAddressAdmin(allauth_admin.EmailAddressAdmin):  # type: ignore[misc]
    """Whoever can give an account an address can reset its password."""

    def get_actions(self, request: HttpRequest, action_location: Any = ActionLocation.CHANGE_LIST) -> Any:
        # allauth would let anyone who may look mark an address as verified.
        return super().get_actions(request, action_location) if is_owner(request) else {}

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return is_owner(request)

    has_change_permission = has_delete_permission = has_add_permission
