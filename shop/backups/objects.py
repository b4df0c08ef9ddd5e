"""The bucket's objects. Only those that are missing or have changed are copied."""

import mimetypes
from pathlib import Path
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from shop.infra.storage import StorageUnavailable, media

from . import BackupError


def download(folder: Path) -> int:
    """Returns how many were new. Files that have left the bucket stay, since an older dump may need them."""
    folder.mkdir(exist_ok=True)
    missing = [name for name, listed in _listing().items() if not _is_copy_of(listed, path_of(folder, name))]
    for name in missing:
        try:
            content = media().get(name)
        except StorageUnavailable:
            if name in _listing():
                raise
            continue  # It was deleted meanwhile.
        (path := path_of(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        (draft := folder.with_name(".unfinished-object")).write_bytes(content)
        draft.replace(path)
    return len(missing)


def upload(folder: Path) -> int:
    """Returns how many the bucket lacked. It overwrites none."""
    there = _listing()
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    missing = sorted(files.keys() - there.keys())
    for name in missing:
        kind = mimetypes.guess_type(name, strict=False)[0] or "application/octet-stream"
        media().put(name, files[name].read_bytes(), kind)
    return len(missing)


def _listing() -> dict[str, Any]:
    try:
        return {each.key: each for each in media().bucket.objects.all() if not each.key.endswith("/")}
    except (BotoCoreError, ClientError) as error:
        raise StorageUnavailable(str(error)) from error


def path_of(folder: Path, name: str) -> Path:
    if {"", ".", ".."} & set(name.split("/")):
        raise BackupError(f"The object {name!r} has a name that no file in {folder} can have. Rename or delete it.")
    return folder / name


def _is_copy_of(listed: Any, path: Path) -> bool:
    """The size is not enough: a FileField gives a deleted file's name to the next upload, which may be anyone's."""
    if not path.is_file():
        return False
    copy = path.stat()
    return bool(copy.st_size == listed.size and copy.st_mtime >= listed.last_modified.timestamp())
