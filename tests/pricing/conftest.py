from tests.payments.conftest import till  # noqa: F401
