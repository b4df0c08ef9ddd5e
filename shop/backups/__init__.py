"""A backup is a folder: dumps of the database, and one copy of the bucket that they share. See docs/backup.md."""


class BackupError(Exception):
    pass
