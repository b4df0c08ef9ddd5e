from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from .addresses import client_address


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def get_client_ip(self, request: HttpRequest) -> str:
        """django-allauth would read X-Forwarded-For in a way of its own."""
        return str(client_address(request))
