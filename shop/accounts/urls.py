"""Ours come first, and so stand in for django-allauth's at the same address."""

from allauth.headless.constants import Client
from django.urls import include, path

from . import views

urlpatterns = [
    path("data/", views.data, name="account_data"),
    path("erase/", views.erase, name="account_erase"),
    path("confirm-email/<key>/", views.confirm_new_email, name="account_confirm_email"),
    path("password/reset/", views.PasswordResetView.as_view(), name="account_reset_password"),
    path("", include("allauth.urls")),
]

api_urlpatterns = [
    path("signup", views.ApiSignupView.as_api_view(client=Client.APP), name="api_signup"),
    path("code/request", views.ApiRequestLoginCodeView.as_api_view(client=Client.APP), name="api_request_login_code"),
    path("email/verify", views.ApiVerifyEmailView.as_api_view(client=Client.APP), name="api_verify_email"),
]
