"""Checks of Redis and S3. django-health-check's own would not use our clients, or would be too heavy."""

from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, CredentialRetrievalError, NoCredentialsError
from django.conf import settings
from health_check.base import HealthCheck
from health_check.exceptions import ServiceUnavailable

from shop.infra.redis.clients import REDIS_ERRORS, client_for
from shop.infra.redis.watching import try_writing
from shop.infra.storage import media

IMPATIENT = Config(connect_timeout=2, read_timeout=2, retries={"total_max_attempts": 1})


@dataclass
class Redis(HealthCheck):  # type: ignore[misc]
    setting: str

    def run(self) -> None:
        try:
            try_writing(client_for(getattr(settings, self.setting)))
        except REDIS_ERRORS as error:
            raise ServiceUnavailable("Redis is not answering, or takes no writes.") from error


@dataclass
class Storage(HealthCheck):  # type: ignore[misc]
    """Through boto3, as uploads go: it finds an IAM role, and follows a bucket to its own region."""

    def run(self) -> None:
        try:
            _s3_client().head_bucket(Bucket=media().bucket_name)
        except ClientError as error:
            status = error.response["ResponseMetadata"]["HTTPStatusCode"]
            raise ServiceUnavailable(f"S3 answered {status} for the bucket.") from error
        except (NoCredentialsError, CredentialRetrievalError) as error:
            _s3_client.cache_clear()  # It would never look for a role again.
            raise ServiceUnavailable("There is no S3_ACCESS_KEY, and no IAM role was found.") from error
        except BotoCoreError as error:
            raise ServiceUnavailable("S3 is not answering.") from error


@cache
def _s3_client() -> Any:
    """One for the process. A client for each of the report's threads would swell the worker."""
    storage = copy(media())  # A copy has connections of its own.
    storage.client_config = storage.client_config.merge(IMPATIENT)
    return storage.connection.meta.client
