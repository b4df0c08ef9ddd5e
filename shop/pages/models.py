from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from markdown_it import MarkdownIt

LONGEST_TEXT = 100_000

_MARKDOWN = MarkdownIt("js-default", {"breaks": True})  # This preset escapes HTML, and links to no script.


class Kind(models.TextChoices):
    TERMS = "terms", _("Terms of sale")
    PRIVACY = "privacy", _("Privacy")
    RETURNS = "returns", _("Returns")
    CONTACT = "contact", _("Contact")


class Page(models.Model):
    kind = models.CharField("page", max_length=16, choices=Kind, unique=True)
    text = models.TextField(
        max_length=LONGEST_TEXT,
        help_text="Markdown: ## Heading, **bold**, - a list, [a link](https://example.com), <help@example.com>.",
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(Kind(self.kind).label)

    def save(self, *args: object, **kwargs: object) -> None:
        super().save(*args, **kwargs)  # type: ignore[arg-type]
        if PageVersion.objects.filter(kind=self.kind).values_list("text", flat=True).last() != self.text:
            PageVersion.objects.create(kind=self.kind, text=self.text)

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.kind])


class PageVersion(models.Model):
    """A page as it was saved. It never changes, since orders point at it."""

    kind = models.CharField(max_length=16, choices=Kind)
    text = models.TextField()
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        default_permissions = ()

    def __str__(self) -> str:
        return str(Kind(self.kind).label)

    def get_absolute_url(self) -> str:
        return reverse("page_version", args=[self.kind, self.pk])

    @property
    def html(self) -> SafeString:
        return SafeString(_MARKDOWN.render(self.text))
