from config.settings import *  # noqa: F403

# The first tells the stack when a node is ready, and django-allauth will not start without the second.
MIDDLEWARE = ["shop.infra.probes.middleware.answer_probes", "allauth.account.middleware.AccountMiddleware"]
ROOT_URLCONF = "loadtests.bench.checkout.bare.urls"
