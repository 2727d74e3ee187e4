from typing import Any

from django.core.management.commands import migrate

from config.database import schema_transaction, settle_links


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        with schema_transaction():
            super().handle(*args, **options)

    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        settle_links(action)
        super().migration_progress_callback(action, *args, **kwargs)
