from django import template

from shop.infra.jobs.work import State
from shop.infra.outbox.models import OutboxMessage

register = template.Library()


@register.inclusion_tag("outbox/warning.html")
def parked_messages_warning() -> dict[str, int]:
    return {"parked": OutboxMessage.objects.filter(state=State.FAILED).count()}
