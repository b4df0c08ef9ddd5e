release: python manage.py prepare
web: python -m deploy.platform
worker: celery --app=config.celery --quiet worker --queues=pulse
beat: celery --app=config.celery --quiet beat
tasks: celery --app=config.celery --quiet worker --exclude-queues=pulse
