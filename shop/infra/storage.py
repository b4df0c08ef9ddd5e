"""Uploads in S3."""

from typing import Any

from botocore.config import Config
from botocore.exceptions import ClientError
from django.conf import settings
from django.utils.encoding import filepath_to_uri
from storages.backends.s3 import S3Storage


class MediaStorage(S3Storage):  # type: ignore[misc]
    client_config = Config(connect_timeout=2, read_timeout=10, retries={"total_max_attempts": 2})

    def url(self, name: str, *args: Any, **kwargs: Any) -> str:
        """Under MEDIA_URL, since the address that we write to may be one that no browser can reach."""
        return f"{settings.MEDIA_URL}{filepath_to_uri(name)}"

    def ensure_bucket(self) -> None:
        try:
            self.connection.meta.client.head_bucket(Bucket=self.bucket_name)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] != 404:
                raise
            self.bucket.create()
