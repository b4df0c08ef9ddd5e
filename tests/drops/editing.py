"""A sale's pages in the admin."""

from django.utils import timezone

from tests.support.forms import form_of


def page_of(sale, name="change"):
    return f"/admin/sales/sale/{sale.pk}/{name}/"


def edit(manager, sale, **changes):
    """Returns what the form says is wrong, by field."""
    return save(manager, sale, form_of(manager.get(page_of(sale))) | changes)


def save(manager, sale, form):
    response = manager.post(page_of(sale), form)
    sale.refresh_from_db()
    if response.status_code == 302:
        return {}
    return {name: " ".join(errors) for name, errors in response.context["adminform"].form.errors.items()} or response


def typed(moment):
    return f"{timezone.localtime(moment):%Y-%m-%dT%H:%M:%S}"
