"""The set-up checklist. Each step is worked out from the records, so it reopens when it stops being true."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.formats import date_format

from screening.access.reach import Reach, site_reach
from screening.accounts.standing import awaiting_email_q, uninvited_q
from screening.mail.server import current_server
from screening.mail.status import state_of
from screening.models.accounts import User
from screening.models.backups import BackupPlan
from screening.models.consent import may_screen_q
from screening.models.schools import Enrolment, School, SchoolClass, Teaching, today_at
from screening.models.windows import Window
from screening.web.pages.places import Link

# A roster can bring a new year without closing a class. This is a year, less time to prepare a window.
_LONGEST_BETWEEN_WINDOWS = timedelta(days=300)


@dataclass(frozen=True)
class Step:
    """Not done and without links means that it waits for an earlier step."""

    title: str
    done: bool = False
    detail: str = ""
    links: tuple[Link, ...] = ()
    # Not done, though the admin has only to wait.
    is_in_hand: bool = False
    # Done as far as the site can tell, though the admin may have something to do outside it.
    reminds: bool = False

    @property
    def is_a_task(self) -> bool:
        return self.reminds or (bool(self.links) and not self.done and not self.is_in_hand)


def setup_steps() -> list[Step]:
    schools = list(School.objects.all())
    enrolled = Enrolment.objects.current().filter(school_class=OuterRef("pk"))
    teachings = Teaching.objects.filter(school_class=OuterRef("pk"), teacher__is_active=True)
    classes = SchoolClass.objects.filter(Exists(enrolled), is_active=True)
    classes_at = Counter(classes.order_by().values_list("school", flat=True))
    ready = [each for each in schools if each.pk in classes_at]
    reach = site_reach()
    invitations = _invitation_step(reach)
    return [
        _school_step(schools),
        _roster_step(schools, ready),
        _teachers_step(ready, classes.exclude(Exists(teachings))),
        _counsellor_step(schools),
        _address_step(reach),
        _mail_step(schools, invitations.done, reach),
        invitations,
        _consent_step(ready, classes.order_by(), classes_at),
        _window_step(ready),
        _recovery_key_step(schools),
    ]


def _link(label: str, route: str, *arguments: int, query: dict[str, int] | None = None) -> Link:
    return Link(label, reverse(route, args=arguments, query=query))


def _schools_have(schools: list[School]) -> str:
    """ "Oak has" or "Oak and 2 other schools have"."""
    if others := len(schools) - 1:
        return f"{schools[0].name} and {others} other school{pluralize(others)} have"
    return f"{schools[0].name} has"


def _school_step(schools: list[School]) -> Step:
    title = "Add your school and choose how parents consent"
    if not schools:
        detail = "Opt-in needs a yes from each parent. Opt-out includes everyone unless a parent says no."
        return Step(title, False, detail, (_link("Add your school", "schools:add"),))
    if undecided := [each for each in schools if not each.consent_mode]:
        detail = f"{_schools_have(undecided)} not chosen opt-in or opt-out."
        return Step(title, False, detail, (_link("Choose", "schools:settings", undecided[0].pk),))
    return Step(title, True)


def _roster_step(schools: list[School], ready: list[School]) -> Step:
    title = "Bring in your classes and students"
    with_classes = set(ready)
    if empty := [each for each in schools if each not in with_classes]:
        links: tuple[Link, ...] = (
            _link("Import a roster", "rosters:upload", query={"school": empty[0].pk}),
            _link("Add them by hand", "schools:school", empty[0].pk),
        )
        # A roster may have brought the same school under another name.
        if ready and not empty[0].students.exists():
            links += (_link(f"Delete {empty[0].name}", "schools:delete", empty[0].pk),)
        detail = (
            f"{_schools_have(empty)} no class with students yet. Use your school's export, or paste a list."
        )
        return Step(title, False, detail, links)
    return Step(title, bool(schools))


def _teachers_step(ready: list[School], untaught: QuerySet[SchoolClass]) -> Step:
    title = "Give each class a teacher"
    if first := untaught.first():
        count = untaught.count()
        links = (
            _link(f"Add a teacher to {first.name}", "schools:add_teacher", first.pk, query={"setup": 1}),
            _link("See all classes", "schools:school", first.school_id),
        )
        return Step(title, False, f"{count:,} class{pluralize(count, ' has,es have')} no teacher.", links)
    return Step(title, bool(ready))


def _counsellor_step(schools: list[School]) -> Step:
    title = "Name a counsellor"
    covered = set(
        User.objects.filter(is_active=True).values_list("counselled_schools", flat=True).order_by().distinct()
    )
    if uncovered := [each for each in schools if each.pk not in covered]:
        detail = f"{_schools_have(uncovered)} nobody to review flagged students. It can be you."
        links = (
            _link("Add a counsellor", "staff:add", query={"counsellor_at": uncovered[0].pk}),
            _link("Choose from your staff", "staff:list"),
        )
        return Step(title, False, detail, links)
    return Step(title, bool(schools))


def _address_step(reach: Reach) -> Step:
    title = "Open the site on another device"
    if obstacle := reach.staff_obstacle:
        link = _link("Give it an address" if reach.is_local else "Show the QR code", "setup:address")
        return Step(title, False, f"{obstacle} So nobody can be sent a link.", (link,))
    if settings.DEMO:
        return Step(title, True, "The demo skips this step, since it is for this computer alone.")
    detail = reach.family_obstacle and f"{reach.family_obstacle} Families get no links, and answer on paper."
    return Step(title, True, detail, (_link("See who can reach it", "setup:address"),))


def _mail_step(schools: list[School], everyone_can_sign_in: bool, reach: Reach) -> Step:
    """A school that has passed a link on by hand has chosen to do without."""
    title = "Set up email, or do without"
    if server := current_server():
        state = state_of(server)
        if state.sent_at and not state.is_paused:
            return Step(title, True, links=(_link("See what waits or failed", "mail:home"),))
        detail = state.why or "No email has been sent with these settings yet."
        return Step(title, False, detail, (_link("Test email", "mail:home"),))
    set_up = _link("Set up email", "mail:choose")
    if everyone_can_sign_in or User.objects.invited()[1:].exists():
        return Step(title, True, "Email is off, so you pass links on yourself.", (set_up,))
    by_hand = () if reach.staff_obstacle else (_link("Pass links on myself", "staff:invite_all"),)
    links = (set_up, *by_hand) if schools else ()
    return Step(title, False, "The site can email invitations, reminders and parents' links.", links)


def _invitation_step(reach: Reach) -> Step:
    title = "Invite your staff"
    teachers = Teaching.objects.filter(school_class__is_active=True, teacher__is_active=True)
    counsellors = User.counselled_schools.through.objects.values("user")
    with_a_role = User.objects.filter(Q(pk__in=teachers.values("teacher")) | Q(pk__in=counsellors))
    if count := with_a_role.filter(uninvited_q()).count():
        detail = f"{count:,} {pluralize(count, 'person,people')} cannot sign in until you invite them."
        links = () if reach.staff_obstacle else (_link("Invite staff", "staff:invite_all"),)
        return Step(title, False, detail, links)
    if count := with_a_role.filter(awaiting_email_q()).count():
        detail = f"{count:,} invitation{pluralize(count, ' is,s are')} waiting for the mail server."
        return Step(title, False, detail, (_link("See your staff", "staff:list"),), is_in_hand=True)
    return Step(title, teachers.exists())


def _consent_step(ready: list[School], classes: QuerySet[SchoolClass], classes_at: Counter[int]) -> Step:
    """A class whose parents have all said no holds nothing up, unless most classes are like it."""
    title = "Ask parents for consent"
    members = Enrolment.objects.current().filter(school_class=OuterRef("pk"), student__is_active=True)
    rateable = Exists(members.filter(may_screen_q("student__")))
    unasked = Exists(members.filter(student__screening_consent=None))
    blocked = list(classes.exclude(rateable).annotate(unasked=unasked).values_list("school", "unasked"))
    blocked_at, awaited_at = Counter(school for school, _ in blocked), {at for at, waits in blocked if waits}
    for school in ready:
        count, total = blocked_at[school.pk], classes_at[school.pk]
        if school.pk in awaited_at or count > total / 2:
            links = (
                _link("Send letters and see replies", "consent:school", school.pk),
                _link("Check the parent notice", "consent:notice", school.pk),
            )
            detail = (
                f"In {count:,} of {total:,} class{pluralize(total, 'es')} at {school.name}, no student has "
                "consent, so their teachers have nobody to rate."
            )
            return Step(title, False, detail, links)
    if ready and all(each.is_opt_out for each in ready):
        notice = _link("Print the letters", "consent:school", ready[0].pk)
        detail = "With opt-out, send the letters first, so that parents can say no."
        return Step(title, True, detail, (notice,), reminds=not ready[0].windows.exists())
    return Step(title, bool(ready))


def _recovery_key_step(schools: list[School]) -> Step:
    title = "Print a recovery key for your backups"
    if not schools or BackupPlan.current().public_key:
        return Step(title, bool(schools))
    detail = "The site backs itself up each night. Until there is a key, its backups are not encrypted."
    return Step(title, False, detail, (_link("Make a recovery key", "backups:new_key"),))


def _window_step(ready: list[School]) -> Step:
    """A school that has screened this year is set up, and simply between windows."""
    title = "Open a screening window"
    today = today_at("school")
    this_year = Window.objects.filter(
        Q(every_class=True) | Q(chosen_classes__is_active=True),
        opens_on__lte=today,
        closes_on__gt=today - _LONGEST_BETWEEN_WINDOWS,
    )
    begun = set(this_year.values_list("school", flat=True).order_by().distinct())
    if not (waiting := [each for each in ready if each.pk not in begun]):
        return Step(title, bool(ready))
    if coming := waiting[0].windows.filter(opens_on__gt=today).last():
        detail = f"“{coming.name}” at {waiting[0].name} opens on {date_format(coming.opens_on)}."
        return Step(
            title, False, detail, (Link("See the window", coming.get_absolute_url()),), is_in_hand=True
        )
    detail = f"{_schools_have(waiting)} had no window this year. Teachers can rate only while one is open."
    return Step(title, False, detail, (_link("Open a window", "windows:add", waiting[0].pk),))
