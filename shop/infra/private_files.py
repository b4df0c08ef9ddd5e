"""Hand a private upload to whoever has a link to it, which only `file.url` makes."""

from pathlib import PurePosixPath

from botocore.exceptions import BotoCoreError, ClientError
from django.core.signing import BadSignature
from django.http import FileResponse, HttpRequest
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from .refusals import NotFound, Unavailable
from .storage import media, name_in_link

SHOWN_IN_PLACE = {".avif", ".gif", ".jpeg", ".jpg", ".png", ".webp"}  # None of these can carry a script.


@require_safe
def private_file(request: HttpRequest) -> FileResponse:
    try:
        name = PurePosixPath(name_in_link(request.GET))
        # Fetched whole first, so that trouble with S3 is a 503 and not half a file.
        content = media().open(str(name)).file
    except (BadSignature, FileNotFoundError):
        raise NotFound(gettext("This link no longer works. Reload the page that it came from.")) from None
    except (BotoCoreError, ClientError) as error:
        raise Unavailable from error
    headers = {"Cache-Control": "private, no-store", "Content-Security-Policy": "sandbox"}
    is_download = name.suffix.lower() not in SHOWN_IN_PLACE
    return FileResponse(content, filename=name.name, as_attachment=is_download, headers=headers)
