from tests.infra.locks.conftest import fresh_process, name  # noqa: F401
