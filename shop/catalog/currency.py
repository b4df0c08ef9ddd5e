from django.conf import settings

from .models import PriceCurrency


def stored_currency() -> str:
    return PriceCurrency.objects.values_list("code", flat=True).first() or str(settings.CURRENCY)


def currency_mismatch() -> str:
    """Empty if the prices are in the currency that this process takes them for."""
    stored, wanted = stored_currency(), settings.CURRENCY
    if stored == wanted:
        return ""
    return (
        f"CURRENCY is {wanted}, but the prices are in {stored}. Set it to {stored}, "
        f"or convert them: manage.py change_currency {wanted} --rate {wanted}_FOR_ONE_{stored}"
    )
