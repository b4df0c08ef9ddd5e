"""A sale's invited addresses, as staff paste them or bring them in a CSV or XLSX file."""

import re
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import batched

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import validate_email
from django.db.models import Value

from shop.accounts.models import MailboxOf
from shop.catalog.importing.cells import Cell
from shop.catalog.importing.columns import Layout
from shop.catalog.importing.problems import BadFile, Problem, quoted
from shop.catalog.importing.reading import open_table
from shop.sales.models import Sale

from .models import Invitation

MOST_MEGABYTES, MOST_SECONDS = 10, 15
LONGEST_EMAIL = 254
NO_ADDRESSES = "The file has no column named “Email”, and no email address near its top."

# Without case, spaces and signs. An earlier one wins over a later one.
HEADINGS = ["email", "emailaddress", "emails", "customeremail", "contactemail", "email1value", "mail", "địachỉemail"]


@dataclass
class Guests:
    emails: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def read(self, line: int, text: str) -> None:
        """It may have several, and names beside them, as a mail program copies them."""
        plain = unicodedata.normalize("NFKC", text).lower().replace("\u200b", "").replace("\ufeff", "")
        words = [word.strip("'") for word in re.split(r"[\s<>,;:\"|()]+", plain) if "@" in word]
        if text.strip() and not words:
            self.problems.append(Problem(line, f"{quoted(text)} has no email address."))
        for word in words:
            if _is_email(word):
                self.emails.append(word)
            else:
                self.problems.append(Problem(line, f"{quoted(word)} is not an email address."))


def read_pasted(text: str) -> Guests:
    guests = Guests()
    for line, content in enumerate(text.splitlines(), 1):
        guests.read(line, content)
    return guests


def read_file(file: UploadedFile) -> Guests:
    """Of one column only: another may hold addresses that were not meant, such as who referred whom."""
    if (file.size or 0) > MOST_MEGABYTES * 2**20:
        raise BadFile(f"The file is larger than {MOST_MEGABYTES} MB, which is the limit. Split it.")
    guests = Guests()

    def find_columns(first_row: Mapping[int, Cell], notes: list[str]) -> dict[str, int]:
        column = next(_email_columns(first_row))
        if _is_email(first := str(first_row[column]).strip()):  # There is no header.
            guests.read(1, first)
        return {"email": column}

    layout = Layout("email addresses", lambda row: bool(list(_email_columns(row))), find_columns, NO_ADDRESSES)
    deadline = time.monotonic() + MOST_SECONDS
    try:
        records = list(open_table(file, layout, encoding="", sheet="", deadline=deadline).records)
    except BadFile:
        if time.monotonic() > deadline:  # The readers' own advice is for a catalogue.
            raise BadFile("Reading the file took too long. Split it.") from None
        raise
    for line, record in records:
        if isinstance(cell := record.get("email"), str):
            guests.read(line, cell)
        else:
            guests.problems.append(Problem(line, "Its email address cannot be read."))
    return guests


def invite(sale: Sale, emails: Iterable[str]) -> int:
    """Returns how many were not invited before, under any alias. Nobody is mailed."""
    before = sale.invitations.count()
    rows = (Invitation(sale_id=sale.pk, email=email) for email in emails)
    Invitation.objects.bulk_create(rows, batch_size=5000, ignore_conflicts=True)
    return sale.invitations.count() - before


def uninvite(sale: Sale, emails: Iterable[str]) -> int:
    return sum(sale.invitations.to(mailboxes(some)).delete()[0] for some in batched(emails, 1000))


def mailboxes(emails: Iterable[str]) -> list[MailboxOf]:
    return [MailboxOf(Value(email)) for email in emails]


def _email_columns(row: Mapping[int, Cell]) -> Iterator[int]:
    """The best first: by its heading, or else by what is in it."""
    texts = {index: cell.strip() for index, cell in row.items() if isinstance(cell, str)}
    words = {index: re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).lower()) for index, text in texts.items()}
    yield from (index for heading in HEADINGS for index, word in words.items() if word == heading)
    yield from (index for index, text in texts.items() if _is_email(text))


def _is_email(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= LONGEST_EMAIL
