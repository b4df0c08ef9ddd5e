"""Uploads in S3. Anyone may read `products/`, where the shop keeps its pictures. The rest is private."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.conf import settings
from django.core.files.storage import storages
from django.core.signing import BadSignature, SignatureExpired, Signer
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.encoding import filepath_to_uri
from storages.backends.s3 import S3Storage
from storages.utils import clean_name

log = logging.getLogger(__name__)

PUBLIC = "products/"  # As in deploy/bucket-policy.json.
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

    def url(self, name: str, parameters: Any = None, expire: int | None = None, http_method: Any = None) -> str:
        """Never S3's own signed link, since the address that we write to may be one that no browser can reach."""
        key = f"{self.location}/{name}" if self.location else name
        if key.startswith(PUBLIC):
            return f"{settings.MEDIA_URL}{filepath_to_uri(key)}"
        until = str(int(time.time()) + (self.querystring_expire if expire is None else expire))
        # The name is in the query, which no log keeps.
        return reverse("private_file", query={"name": key, "until": until, "signature": _signature(key, until)})

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        """`upload_to="products/"` is a natural thing to write, and must not publish a file."""
        name = clean_name(name)
        if not self.location and name.startswith(PUBLIC):
            name = f"private/{name}"
        return str(super().get_available_name(name, max_length))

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


def name_in_link(query: Mapping[str, Any]) -> str:
    name, until, signature = (str(query.get(part, "")) for part in ("name", "until", "signature"))
    if not (until.isdecimal() and constant_time_compare(signature, _signature(name, until))):
        raise BadSignature
    if time.time() > int(until):
        raise SignatureExpired
    return name


def _signature(name: str, until: str) -> str:
    return Signer(salt="private file").signature(f"{until}:{name}")


@contextmanager
def _reporting_failure() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        log.warning("storage_failed", extra={"error": error})
        raise StorageUnavailable(str(error)) from error
