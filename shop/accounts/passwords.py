from allauth.account.adapter import get_adapter
from django.utils.translation import gettext as _

from .models import User


class TellOwner:
    """A validator, because Django tells those of every new password: from a page, the API, the admin or a command."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return _("We write to you whenever your password changes.")

    def password_changed(self, password: str, user: User) -> None:
        if mailbox := user.mailbox:
            get_adapter().send_mail("account/email/password_changed", mailbox, {"user": user})
