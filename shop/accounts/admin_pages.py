"""What an owner does to one account, each on a page of its own, after giving their password or a code again."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path

from . import erasing
from .changing_email import propose_email
from .models import User
from .second_factor import remove_second_factor


def urls(page: admin.ModelAdmin) -> list[URLPattern]:
    def guarded(view: Any) -> Any:
        def for_owners(request: HttpRequest, user_id: int) -> Any:
            if not getattr(request.user, "is_superuser", False):
                raise PermissionDenied
            user = get_object_or_404(User, pk=user_id, erased_at=None)
            return reauthentication_required(view)(request, page, user)

        return page.admin_site.admin_view(for_owners)

    views = {"email": email, "second_factor": second_factor, "erase": erase}
    return [path(f"<int:user_id>/{name}/", guarded(view), name=f"user_{name}") for name, view in views.items()]


class NewEmailForm(forms.Form):
    email = forms.EmailField(label="New address")

    def clean_email(self) -> str:
        email = get_adapter().clean_email(User.objects.normalize_email(self.cleaned_data["email"]))
        holder = User.objects.filter(email=email).exclude(email=self.initial["current"]).first()
        if holder and (holder.is_confirmed or holder.is_staff):
            raise forms.ValidationError("Another account has this address.")
        return str(email)


def email(request: HttpRequest, page: admin.ModelAdmin, user: User) -> HttpResponse:
    if user == request.user:  # Their sessions would end.
        return redirect("account_email")
    form = NewEmailForm(request.POST or None, initial={"current": user.email})
    if form.is_valid():
        propose_email(user, form.cleaned_data["email"])
        return _done(
            request, page, user, "Mailed a link to the new address." if user.new_email else "Kept the address."
        )
    about = (
        "We mail a link to the new address, which takes effect when it is opened. From now on the old address opens "
        "nothing and gets no order mail, and their sessions end. Their password still works, so change it "
        "if someone else may have set it. "
        "To call it off, give the old address again."
    )
    return _ask(request, page, user, "Change the address", about, form=form)


def second_factor(request: HttpRequest, page: admin.ModelAdmin, user: User) -> HttpResponse:
    if request.method == "POST":
        remove_second_factor(user)
        return _done(request, page, user, "Removed the second factor.")
    about = "For a lost phone. Make sure who is asking. Their sessions end, and they set up a new one as they sign in."
    return _ask(request, page, user, "Remove the second factor", about)


def erase(request: HttpRequest, page: admin.ModelAdmin, user: User) -> HttpResponse:
    reasons = erasing.reasons_to_wait(user)
    if request.method == "POST":
        try:
            erasing.erase_customer(user.pk)
        except erasing.MustWait as wait:
            reasons = wait.reasons
        else:
            user.refresh_from_db()
            return _done(request, page, user, "Erased the account.")
    about = "This removes their name, addresses, email and sessions, and keeps their orders. It cannot be undone."
    return _ask(request, page, user, "Erase the account", about, reasons=reasons)


def _ask(request: HttpRequest, page: admin.ModelAdmin, user: User, title: str, about: str, **more: Any) -> HttpResponse:
    context = {"title": title, "subtitle": str(user), "about": about, "opts": page.opts, "original": user, **more}
    return render(request, "admin/accounts/user/step.html", page.admin_site.each_context(request) | context)


def _done(request: HttpRequest, page: admin.ModelAdmin, user: User, what: str) -> HttpResponse:
    page.log_change(request, user, what)
    page.message_user(request, what)
    return redirect("admin:accounts_user_change", user.pk)
