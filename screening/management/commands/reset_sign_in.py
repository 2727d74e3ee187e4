from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from screening.access.address import is_guessed
from screening.access.reach import site_reach
from screening.models.accounts import User
from screening.staff.invitations import new_link, reset_two_step


class Command(BaseCommand):
    help = (
        "Print a one-time link with which a member of staff, such as the only admin, chooses a new password."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--two-step", action="store_true", help="also remove their two-step sign-in")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        staff = User.objects.filter(is_active=True)
        person = staff.filter(email=email.strip().lower()).first()
        if person is None:
            admins = ", ".join(staff.filter(is_admin=True).values_list("email", flat=True))
            hint = (
                f"The admins are: {admins}."
                if admins
                else "There is no admin: `serve` prints a link for one."
            )
            raise CommandError(f"No current member of staff has that address. {hint}")
        if options["two_step"]:
            reset_two_step(None, person)
        link = new_link(None, person)
        if is_guessed():
            self.stderr.write("HCAD_SITE_URL is not set. If the site is elsewhere, change the link's start.")
        elif obstacle := site_reach().staff_obstacle:
            self.stderr.write(f"This link may not open elsewhere. {obstacle}")
        self.stdout.write(link)
