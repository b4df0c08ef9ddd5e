import hashlib
import uuid
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import DEFAULT_DB_ALIAS, models, transaction
from django.db.models.expressions import RawSQL  # shop-only
from django.db.models.functions import Lower
from django.utils import timezone

from shop.infra.compiled import compiled, compiled_rows

ABANDONED = models.Q(last_login=None, password__startswith="!", is_staff=False, emailaddress__verified=False)


class MailboxOf(models.Func):
    """A lower-case address without its `+tag`, and at Gmail without its dots. For counting people: never mail it."""

    function, arity = "mailbox_of", 1
    output_field = models.CharField()


class UserManager(BaseUserManager["User"]):
    def get(self, *conditions: Any, **lookups: Any) -> "User":
        """Django asks by `pk` in each signed-in request. A subclass, like `group.user_set`, has filters of its own."""
        is_plain = (type(self), self.model) == (UserManager, User) and self.db == DEFAULT_DB_ALIAS and not conditions
        if is_plain and lookups.keys() == {"pk"} and type(lookups["pk"]) is int and (found := _user(**lookups)):
            return found[0]
        return super().get(*conditions, **lookups)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.exclude(ABANDONED).get(email=self.normalize_email(username))

    def free_email(self, email: str) -> None:
        """From someone who asked for a code, and never typed it."""
        for holder in self.filter(ABANDONED, email=self.normalize_email(email)):
            holder.give_up_email("unconfirmed")

    # shop-only: begin
    def aliases_of(self, user_id: int) -> models.QuerySet["User"]:
        """The accounts that count as one person with this one, itself included. See shop/checkout/checks.sql."""
        return self.filter(id__in=RawSQL("SELECT unnest(aliases_of(%s))", [user_id]))

    # shop-only: end

    def moving_to(self, email: str) -> "User | None":
        """The account that an owner has given this address."""
        is_taken = self.filter(email=email, emailaddress__verified=True).exists()
        return None if is_taken else self.filter(new_email=email).exclude(email=email).first()

    @classmethod
    def normalize_email(cls, email: str | None) -> str:
        return (email or "").strip().lower()

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=self.normalize_email(email), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        with transaction.atomic():
            self.free_email(email)
            user = self.create_user(email, password, is_staff=True, is_superuser=True, **fields)
            user.vouch_for_email()
        return user


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(unique=True)
    is_active = models.BooleanField("active", default=True, help_text="An inactive account cannot sign in or buy.")
    is_staff = models.BooleanField("staff", default=False, help_text="Staff can open the admin.")
    date_joined = models.DateTimeField(default=timezone.now)
    language = models.CharField(max_length=16, blank=True, default="", db_default="", editable=False)  # Of later mail.
    # Given by an owner, and not yet confirmed. Meanwhile no mail opens the account.
    new_email = models.EmailField(blank=True, default="", db_default="", editable=False)
    erased_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        indexes = [models.Index(MailboxOf("email"), name="users_of_a_mailbox")]
        constraints = [
            # Or one mailbox could be many customers, each with a limit of its own.
            models.CheckConstraint(condition=models.Q(email=Lower("email")), name="user_email_is_lower_case"),
        ]

    def clean(self) -> None:
        super().clean()
        self.email = UserManager.normalize_email(self.email)

    @property
    def emails(self) -> models.Manager:
        """django-allauth's rows, which say whether `email` is confirmed."""
        return self.emailaddress_set  # type: ignore[attr-defined, no-any-return]

    @property
    def is_confirmed(self) -> bool:
        return bool(_confirmed(user_id=self.pk, email=self.email))

    @property
    def mailbox(self) -> str:
        """Where private mail may go, or nothing."""
        return self.email if not self.new_email and self.is_confirmed else ""

    @property
    def is_moving(self) -> bool:
        return self.new_email not in {"", self.email}

    def is_opened_by(self, email: str) -> bool:
        """Whether a code or a link that was mailed there may sign someone in."""
        confirmed_under_another = self.emails.filter(verified=True).exclude(email=email)
        return email == self.email and not self.new_email and not confirmed_under_another.exists()

    def vouch_for_email(self) -> None:
        """For an account that an owner or an operator makes."""
        self.emails.update_or_create(email=self.email, defaults={"verified": True, "primary": True})

    def give_up_email(self, reason: str) -> None:
        """Close the account, and leave its address free for another."""
        self.emails.all().delete()
        self.email, self.new_email, self.is_active = f"{reason}-{uuid.uuid4().hex}@account.invalid", "", False
        self.set_unusable_password()
        self.save()

    def get_session_auth_hash(self) -> str:
        """A new password ends every session. PostgreSQL can work this out too, so checkout needs no query for it."""
        return hashlib.sha256(self.password.encode()).hexdigest()


@compiled(User)
def _user(*, pk: int) -> models.QuerySet[User]:
    return User.objects.filter(pk=pk)


@compiled_rows
def _confirmed(*, user_id: int, email: str) -> models.QuerySet[User, tuple[int]]:
    return User.objects.filter(id=user_id, emailaddress__email=email, emailaddress__verified=True).values_list("id")


class FormerMailbox(models.Model):
    """It goes on sharing this account's limits, or moving an account away after it bought would free the mailbox."""

    user = models.ForeignKey(User, models.CASCADE, related_name="former_mailboxes")
    mailbox = models.CharField(max_length=254, db_index=True)

    def __str__(self) -> str:
        return self.mailbox
