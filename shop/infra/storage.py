"""Uploads in S3."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files.storage import storages
from django.utils.encoding import filepath_to_uri
from storages.backends.s3 import S3Storage

log = logging.getLogger(__name__)

KEEP_FOR_A_WEEK = "max-age=604800"  # S3 tells browsers and CDNs only what was stored with the object.


class StorageUnavailable(Exception):
    """S3 is down, hangs or refuses us."""


class MediaStorage(S3Storage):  # type: ignore[misc]
    # Both attempts together end well before NGINX gives up on the request.
    client_config = Config(connect_timeout=2, read_timeout=7, retries={"total_max_attempts": 2})
    # Over HTTPS boto3 would frame an upload in chunks with a checksum after them, which not every provider reads.
    other_providers_config = Config(
        request_checksum_calculation="when_required", response_checksum_validation="when_required"
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        if self.endpoint_url:
            self.client_config = self.client_config.merge(self.other_providers_config)

    def url(self, name: str, *args: Any, **kwargs: Any) -> str:
        """Under MEDIA_URL, since the address that we write to may be one that no browser can reach."""
        return f"{settings.MEDIA_URL}{filepath_to_uri(name)}"

    def put(self, name: str, content: bytes, content_type: str) -> None:
        """Write under exactly this name, in one request. Unlike `save`, it is safe to repeat.

        Browsers keep it for a week, so give new content a new name.
        """
        with _reporting_failure():
            self.bucket.put_object(Key=name, Body=content, ContentType=content_type, CacheControl=KEEP_FOR_A_WEEK)

    def get(self, name: str) -> bytes:
        with _reporting_failure():
            return bytes(self.bucket.Object(name).get()["Body"].read())

    def ensure_bucket(self) -> None:
        try:
            self.connection.meta.client.head_bucket(Bucket=self.bucket_name)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
                raise
            self.bucket.create()


def media() -> MediaStorage:
    storage = storages["default"]
    assert isinstance(storage, MediaStorage)
    return storage


@contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        log.warning("storage_failed", extra={"error": error})
        raise StorageUnavailable(str(error)) from error
