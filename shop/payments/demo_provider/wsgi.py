from .provider import Provider
from .settings import Settings

application = Provider(Settings.from_environment())
application.webhooks.start()
