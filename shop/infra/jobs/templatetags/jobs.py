from django import template

from shop.infra.jobs.health import failing_jobs, stalled_jobs
from shop.infra.quarantine import is_quarantined

register = template.Library()


@register.inclusion_tag("jobs/warning.html")
def stalled_jobs_warning() -> dict[str, object]:
    if is_quarantined():
        return {"is_quarantined": True}
    return {"stalled": stalled_jobs(), "failing": failing_jobs()}
