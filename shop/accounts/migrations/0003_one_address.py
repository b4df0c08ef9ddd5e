"""Leave each account the one address that opens it. CHANGELOG.md says which."""

import uuid
from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import F, Q

NEWS = "Your account now has one address, {email}. Sign in with that. You can change it under {url}/accounts/email/"


def keep_one_address(apps: Any, schema_editor: Any) -> None:
    User, EmailAddress = apps.get_model("accounts", "User"), apps.get_model("account", "EmailAddress")
    others = EmailAddress.objects.exclude(email=F("user__email"))
    users = list(
        User.objects.filter(Q(pk__in=others.values("user")) | Q(is_staff=True)).prefetch_related("emailaddress_set")
    )
    confirmed = {
        user: [row.email for row in sorted(user.emailaddress_set.all(), key=lambda row: row.pk) if row.verified]
        for user in users
    }
    log = apps.get_model("admin", "LogEntry").objects
    user_type, _ = apps.get_model("contenttypes", "ContentType").objects.get_or_create(
        app_label="accounts", model="user"
    )
    # The admin changed `User.email` alone. A "Make Primary" that failed halfway looks alike, but left it a row.
    with_a_row = set(EmailAddress.objects.filter(email=F("user__email")).values_list("user", flat=True))
    edits = log.filter(content_type=user_type, change_message__contains='"Email"').values_list("object_id", flat=True)
    set_by_owner = set(others.filter(primary=True).values_list("user", flat=True)) - (with_a_row - set(map(int, edits)))

    unproven = [user for user in users if confirmed[user] and user.email not in confirmed[user]]
    moves = {user: confirmed[user][0] for user in unproven if user.pk not in set_by_owner}
    while displaced := [user for user in unproven if user not in moves and user.email in moves.values()]:
        moves |= {user: confirmed[user][0] for user in displaced}

    for user in moves:  # Two may be swapping.
        User.objects.filter(pk=user.pk).update(email=_nobodys())
    for user, email in moves.items():
        for holder in User.objects.filter(email=email):  # It never confirmed it, and no sign-in reached it.
            EmailAddress.objects.filter(user=holder).delete()
            User.objects.filter(pk=holder.pk).update(email=_nobodys(), is_active=False)
            users = [each for each in users if each != holder]
        User.objects.filter(pk=user.pk).update(email=email)

    for row in others:  # For erasure to find them.
        entry = {"content_type": user_type, "object_id": row.user_id, "object_repr": row.email[:200], "action_flag": 2}
        log.create(user_id=row.user_id, change_message="Gave up an address.", **entry)
    others.delete()
    for user in users:
        email, facts = (
            moves.get(user, user.email),
            {"primary": True, "verified": bool(confirmed[user] or user.is_staff)},
        )
        EmailAddress.objects.update_or_create(user=user, email=email, defaults=facts)
        if user.pk not in set_by_owner and (lost := set(confirmed[user]) - {email}):
            _tell(apps, user, sorted(lost), email)


def _nobodys() -> str:
    return f"unconfirmed-{uuid.uuid4().hex}@account.invalid"


def _tell(apps: Any, user: Any, to: list[str], email: str) -> None:
    subject, text = f"[{settings.SHOP_NAME}] Your account's address", NEWS.format(email=email, url=settings.SITE_URL)
    apps.get_model("outbox", "OutboxMessage").objects.create(
        key=f"account:{user.pk}:{uuid.uuid4()}",
        handler="send_mail",
        arguments={"to": to, "subject": subject, "text": text, "html": ""},
    )


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_new_email_and_erasure"),
        ("account", "0009_emailaddress_unique_primary_email"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("outbox", "0002_erase_delivered"),
    ]

    operations = [migrations.RunPython(keep_one_address, migrations.RunPython.noop)]
