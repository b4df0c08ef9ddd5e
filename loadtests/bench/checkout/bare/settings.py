from config.settings import *  # noqa: F403

INSTALLED_APPS = []
MIDDLEWARE = ["shop.infra.probes.answer_probes"]  # So that the stack can tell when it is ready.
ROOT_URLCONF = "loadtests.bench.checkout.bare.urls"
