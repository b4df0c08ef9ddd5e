from django import template

from shop.infra.jobs.health import failing_jobs, stalled_jobs

register = template.Library()


@register.inclusion_tag("jobs/warning.html")
def stalled_jobs_warning() -> dict[str, list[str]]:
    return {"stalled": stalled_jobs(), "failing": failing_jobs()}
