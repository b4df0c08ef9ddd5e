class GatewayError(Exception):
    """The provider refused. Asking again will not help until someone has looked at the cause."""


class GatewayUnavailable(GatewayError):
    """The provider is slow, down or busy. The call may have taken effect; repeat it later."""


class BadWebhook(GatewayError):
    """The request does not come from the provider, is too old, or cannot be read."""


class AmountRefused(GatewayError):
    """The provider cannot charge this amount: it is too small, too large or too finely divided."""


class RefundRefused(GatewayError):
    """The provider has not made this refund, and never will."""
