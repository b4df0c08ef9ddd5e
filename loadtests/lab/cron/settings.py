from config.settings import *  # noqa: F403
from config.settings import CELERY_BEAT_SCHEDULE, INSTALLED_APPS

from . import EVERY_SECONDS

INSTALLED_APPS.append("loadtests.lab.cron")
CELERY_BEAT_SCHEDULE["report"] = {"task": "lab.report_without_claim", "schedule": EVERY_SECONDS}
