"""Read a node's metrics and a process's log, as an operator's tools would."""

import json

import requests
from prometheus_client.parser import text_string_to_metric_families

TOKEN = "a-token-for-the-tests-monitors"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


class Metrics:
    def __init__(self, text):
        self.samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]

    def values(self, name, /, **labels):
        named = [each for each in self.samples if each.name == f"doorbuster_{name}"]
        return [each.value for each in named if labels.items() <= each.labels.items()]

    def __call__(self, name, /, **labels):
        return sum(self.values(name, **labels))


def scrape(url):
    response = requests.get(f"{url}/metrics", headers=BEARER, timeout=30)
    assert response.status_code == 200, response.text
    return Metrics(response.text)


def entries(text):
    """The lines that are whole and JSON."""
    return [json.loads(line) for line in text.split("\n")[:-1] if line.startswith("{")]
