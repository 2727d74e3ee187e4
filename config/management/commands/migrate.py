from typing import Any

from django.core.management import CommandParser
from django.core.management.commands import migrate

from config.backup import automatic
from config.database import migration_executor, pending_migrations, schema_transaction, settle_links
from config.secret_key import check_secret_key
from screening.audit import log


class Command(migrate.Command):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_true", help="do not back up the database first")

    def handle(self, *args: Any, **options: Any) -> None:
        skipped = any(options[each] for each in ("no_backup", "plan", "check_unapplied"))
        with schema_transaction():
            if backing_up := not skipped and automatic.needs_backup_before_upgrade():
                check_secret_key()
                self.stdout.write(f"Backed up before upgrading, to {automatic.back_up_before_upgrade()}")
            super().handle(*args, **options)
            # Only the upgraded log is one that this release can write to.
            if backing_up and not pending_migrations(migration_executor()):
                log.record(None, log.Action.EXPORTED, log.Kind.BACKUP)

    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        settle_links(action)
        super().migration_progress_callback(action, *args, **kwargs)
