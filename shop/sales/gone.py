"""A snapshot can name a sale or an offer for a moment after staff have deleted it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from psycopg.errors import ForeignKeyViolation

from shop.infra.refusals import NotFound

JUST_WITHDRAWN = gettext_noop("This sale or offer has just been withdrawn.")


@contextmanager
def refusing_what_is_gone() -> Iterator[None]:
    """Around a whole transaction, since foreign keys are checked at its commit."""
    try:
        yield
    except IntegrityError as error:
        if isinstance(error.__cause__, ForeignKeyViolation):
            raise NotFound(_(JUST_WITHDRAWN)) from error
        raise
