"""The account pages and API calls that are ours. The rest are django-allauth's."""

from typing import Any

from allauth.account import views
from allauth.account.decorators import reauthentication_required
from allauth.headless.account import views as api
from allauth.headless.base.response import AuthenticationResponse, ConflictResponse
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from . import changing_email, erasing, forms
from .identity import SignedIn


@never_cache
@login_required
def data(request: SignedIn) -> HttpResponse:
    if request.method != "POST":
        return render(request, "account/data.html")
    return JsonResponse(
        erasing.export_customer(request.user),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="my-data.json"'},
    )


@never_cache
@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
def erase(request: SignedIn) -> HttpResponse:
    if request.method != "POST":
        return render(request, "account/erase.html", {"reasons": erasing.reasons_to_wait(request.user)})
    try:
        erasing.erase_customer(request.user.pk)
    except erasing.MustWait as wait:
        return render(request, "account/erase.html", {"reasons": wait.reasons}, status=409)
    logout(request)
    messages.success(request, _("Your account is erased."))
    return redirect("account_login")


@never_cache
def confirm_new_email(request: HttpRequest, key: str) -> HttpResponse:
    user = changing_email.user_of_link(key)
    if user and request.method == "POST" and changing_email.confirm_new_email(request, user):
        return redirect("account_email" if request.user.is_authenticated else "account_login")
    return render(request, "account/email_confirm.html", {"email": user and user.new_email})


class PasswordResetView(views.PasswordResetView):  # type: ignore[misc]
    def get_success_url(self) -> str:
        """allauth would go to `next` now. It is for when the mailed link has been used."""
        return reverse("account_reset_password_done")


class ApiSignupView(api.SignupView):  # type: ignore[misc]
    input_class = {"POST": forms.SignupInput}


class ApiRequestLoginCodeView(api.RequestLoginCodeView):  # type: ignore[misc]
    input_class = forms.RequestLoginCodeInput


class ApiVerifyEmailView(api.VerifyEmailView):  # type: ignore[misc]
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """allauth's takes the password that this sets for a stranger's change, and a second try for a bug."""
        if not self.process.finish():
            return ConflictResponse(request)
        return AuthenticationResponse.from_response(request, self.stage.exit() if self.stage else None)
