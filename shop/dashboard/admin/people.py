"""Accounts and their roles. Only a superuser hands out rights, whatever permissions someone else is given."""

from typing import Any

import allauth.account.admin
import allauth.mfa.admin  # noqa: F401  (They register what is unregistered below.)
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.urls import URLPattern

from shop.accounts import admin_pages
from shop.accounts.models import User
from shop.dashboard.roles import ROLES
from shop.infra.changes_only import ChangesOnlyForm


def is_owner(request: HttpRequest) -> bool:
    return bool(getattr(request.user, "is_superuser", False))


class RolesField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, group: Group) -> str:
        return f"{group.name}: {ROLES[group.name].summary}" if group.name in ROLES else group.name


class NewUserForm(AdminUserCreationForm):
    def clean_email(self) -> str:
        User.objects.free_email(email := self.cleaned_data["email"])
        return str(email)


class RightsForm(ChangesOnlyForm, UserChangeForm):
    def clean(self) -> dict[str, Any]:
        new, user = super().clean() or {}, self.instance
        if {"groups", "is_superuser"} & set(self.changed_data) and "is_staff" not in self.changed_data:
            new["is_staff"] = any(new.get(key) for key in ("is_superuser", "groups", "user_permissions"))

        if "is_staff" in self.fields and new["is_staff"] and not user.is_staff and not user.is_confirmed:
            raise forms.ValidationError("Their address is not confirmed. Ask them to sign in with a mailed code first.")
        if user.is_superuser and not all(new.get(key) for key in ("is_active", "is_staff", "is_superuser")):
            # Locked until this is saved, or two owners could remove each other.
            owners = User.objects.filter(is_active=True, is_staff=True, is_superuser=True).order_by("pk")
            if list(owners.select_for_update(no_key=True)) == [user]:
                raise forms.ValidationError("This is the shop's only owner. Make someone else a superuser first.")
        return new


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    form, add_form = RightsForm, NewUserForm
    list_display = ["email", "roles", "is_active", "date_joined"]
    list_filter = ["is_staff", "groups", "is_active"]
    search_fields = ["email"]
    ordering = ["-id"]
    readonly_fields = ["date_joined", "last_login"]
    show_full_result_count = False

    def get_urls(self) -> list[URLPattern]:
        return [*admin_pages.urls(self), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("groups")

    def roles(self, user: User) -> str:
        names = ", ".join(sorted(group.name for group in user.groups.all()))
        return "Owner" if user.is_superuser else (names or "None yet") if user.is_staff else "Customer"

    @admin.display(description="email")
    def address(self, user: User) -> str:
        waiting = f", changing to {user.new_email}" if user.is_moving else ""
        return f"{user.email} ({'confirmed' if user.is_confirmed else 'not confirmed'}{waiting})"

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if not is_owner(request) or (obj and obj.erased_at):
            return [(None, {"fields": ["is_active", "roles", "date_joined", "last_login"]})]
        if obj is None:
            return [(None, {"fields": ["email", "password1", "password2", "groups"]})]
        return [
            (None, {"fields": ["address", "password", "is_active", "groups", "date_joined", "last_login"]}),
            ("Other rights", {"fields": ["is_staff", "is_superuser", "user_permissions"], "classes": ["collapse"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return ["roles", "address", *self.readonly_fields]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            hint = "Someone with a role can sign in to this admin. Roles add up."
            return RolesField(Group.objects.order_by("id"), label="Roles", help_text=hint, required=False)
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if change:  # Not the address or the password, which their owner may be changing.
            obj.save(update_fields=["is_active", "is_staff", "is_superuser"])
        else:
            obj.is_staff = bool(form.cleaned_data["groups"])
            obj.save()
            obj.vouch_for_email()

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> Any:
        if not is_owner(request):
            raise PermissionDenied
        return super().user_change_password(request, id, form_url)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_owner(request)

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        if obj and obj.erased_at:
            return False
        is_colleague = obj is not None and (obj.is_staff or obj.is_superuser)
        return is_owner(request) if is_colleague else super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False  # It would lose the record of what they did, and leave their address in the log. Erase instead.


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin):
    """The ready-made roles are read-only, since the next `migrate` would undo a change."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_owner(request)

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return is_owner(request) and not (obj and obj.name in ROLES)

    has_delete_permission = has_change_permission


# One would give an account a second address, and the other shows the secret behind a second factor.
admin.site.unregister([EmailAddress, Authenticator])
