from typing import Any

from django.core.management import BaseCommand

from config import database
from config.backup import automatic
from config.secret_key import adopt_secret_key


class Command(BaseCommand):
    help = "Carry on with the present secret key when the one that the database was set up with is lost."

    def handle(self, *args: Any, **options: Any) -> None:
        with database.schema_lock():
            # `migrate` would refuse to back up without the old key.
            if automatic.needs_backup_before_upgrade():
                automatic.back_up_before_upgrade()
            database.upgrade_schema(back_up=False)
            locked_out = adopt_secret_key()
        self.stdout.write("The database now uses the present key. Restart every process with it.")
        for person in locked_out:
            self.stdout.write(f"Reset the two-step sign-in of {person.email}: this key cannot read it.")
