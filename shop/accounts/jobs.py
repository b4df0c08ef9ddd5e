from . import sessions  # noqa: F401  (So that workers know its handler.)
