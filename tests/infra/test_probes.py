import pytest


def test_liveness_needs_no_database_and_no_allowed_host(client):
    assert client.get("/livez", headers={"host": "192.0.2.7:8000"}).status_code == 200


@pytest.mark.django_db(transaction=True)
def test_readiness_passes_with_a_database(client):
    assert client.get("/readyz", headers={"host": "192.0.2.7:8000"}).status_code == 200
