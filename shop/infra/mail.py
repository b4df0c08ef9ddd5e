import ssl
from functools import cached_property

from django.core.mail.backends import smtp


class EmailBackend(smtp.EmailBackend):
    @cached_property
    def ssl_context(self) -> ssl.SSLContext:
        """Verified, but without Python 3.13's demand for extensions that many private authorities lack."""
        context = super().ssl_context
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return context
