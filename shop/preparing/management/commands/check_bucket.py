import uuid
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

import requests
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.management import BaseCommand, CommandError

from shop.infra.storage import StorageUnavailable, media


class Command(BaseCommand):
    help = "Store two small objects, and check as a stranger that MEDIA_URL shows product pictures and nothing else."

    def handle(self, *args: Any, **options: Any) -> None:
        name = f"check-{uuid.uuid4().hex}.txt"
        try:
            problems = list(_problems(public=f"products/{name}", private=name))
        except (StorageUnavailable, BotoCoreError, ClientError) as error:
            raise CommandError(f"The bucket cannot be used with the S3_ settings: {error}") from error
        except requests.RequestException as error:
            raise CommandError(f"MEDIA_URL cannot be reached: {error}") from error
        if problems:
            raise CommandError(" ".join([*problems, "See the bucket's policy in docs/production.md."]))
        self.stdout.write("Product pictures are public, and nothing else is.")


def _problems(*, public: str, private: str) -> Iterator[str]:
    for name in (public, private):
        media().put(name, name.encode(), "text/plain")
    try:
        if public not in (answer := _as_a_stranger(public)).text or not answer.ok:
            yield f"Product pictures cannot be seen: {answer.url} answers {answer.status_code}."
        if (answer := _as_a_stranger(private)).ok and private in answer.text:
            yield "Anyone can read objects outside products/."
        if "<ListBucketResult" in _as_a_stranger("").text:
            yield "Anyone can list the bucket."
    finally:
        for name in (public, private):
            media().delete(name)


def _as_a_stranger(name: str) -> requests.Response:
    return requests.get(urljoin(settings.SITE_URL, settings.MEDIA_URL + name), timeout=10)
