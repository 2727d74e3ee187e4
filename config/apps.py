from importlib import import_module

from django.apps import AppConfig


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Tasks are sent through the default Celery app, which must be ours.
        import_module("config.celery")
        # Their signals must be connected before the first connection opens.
        import_module("config.postgresql")
        import_module("screening.access.folding")
