from django.db import models


class LastBackup(models.Model):
    """Kept here, since the nodes that are scraped cannot see the backup's folder."""

    class Part(models.TextChoices):
        DATABASE = "database"
        MEDIA = "media"

    part = models.CharField(primary_key=True, choices=Part)
    taken_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.part
