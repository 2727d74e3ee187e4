"""The menu: its sections, the pages that are each section's tabs, and which of them a person is on."""

from dataclasses import dataclass, replace
from functools import cache

from django.urls import reverse
from django.utils.translation import gettext_noop

from screening.models.accounts import Role

MOST_SECTIONS = 7
_COUNSELLOR, _ADMIN = (Role.COUNSELLOR,), (Role.ADMIN,)


@dataclass(frozen=True)
class Page:
    label: str
    route: str
    roles: tuple[Role, ...] = ()
    # Routes that stand in for this one, since it leads straight on to them.
    also: tuple[str, ...] = ()
    # Paths that belong here, beside those under its own address.
    paths: tuple[str, ...] = ()

    @property
    def address(self) -> str:
        return _address_of(self.route)

    def nearness_to(self, path: str) -> int:
        return max((len(each) for each in (self.address, *self.paths) if path.startswith(each)), default=0)


@dataclass(frozen=True)
class Section:
    label: str
    pages: tuple[Page, ...]


# A teacher's pages, and any other that no section claims, come under Home.
_HOME = Section(gettext_noop("Home"), (Page("Home", "home", paths=("/staff/notices/",)),))
_SCHOOLS = Section(
    gettext_noop("Schools"),
    (Page("Schools", "schools:list", _ADMIN, paths=("/paper/",)), Page("Rosters", "rosters:upload", _ADMIN)),
)
_STAFF = Section(gettext_noop("Staff"), (Page("Staff", "staff:list", _ADMIN),))
_COUNSELLORS_LOG = Page("Log", "audit:log", _COUNSELLOR)
_SECTIONS = (
    Section(
        gettext_noop("Cases"),
        (
            Page("Queue", "casework:queue", _COUNSELLOR),
            Page("Plans", "support:plans", _COUNSELLOR, also=("support:school_plans",)),
            Page("Meetings", "meetings:list", _COUNSELLOR),
            Page("Random samples", "casework:samples", _COUNSELLOR),
        ),
    ),
    Section(
        gettext_noop("Students"),
        (
            Page("Find a student", "casework:students", _COUNSELLOR, paths=("/privacy/students/",)),
            Page("Classes and years", "casework:group_results", _COUNSELLOR),
            Page("Paper", "paper:home", _COUNSELLOR, paths=("/paper/",)),
            Page("Import and export", "past_records:upload", _COUNSELLOR),
        ),
    ),
    Section(
        gettext_noop("Reports"),
        (
            Page("Overview", "overview:home", _COUNSELLOR),
            Page("Leaders' report", "overview:report", (Role.COUNSELLOR, Role.LEADER)),
            _COUNSELLORS_LOG,
        ),
    ),
    _SCHOOLS,
    _STAFF,
    Section(gettext_noop("Rules"), (Page("Rules", "training:home", _ADMIN + _COUNSELLOR),)),
    Section(
        gettext_noop("Settings"),
        (
            Page("Set-up", "setup:home", _ADMIN),
            Page("Address", "setup:address", _ADMIN),
            Page("Email", "mail:home", _ADMIN, also=("mail:choose",)),
            Page("Backups", "backups:home", _ADMIN),
            Page("Privacy", "privacy:home", _ADMIN),
            Page("Retention", "privacy:retention", _ADMIN),
            Page("Log", "audit:log", _ADMIN),
        ),
    ),
)


@dataclass(frozen=True)
class Menu:
    sections: tuple[Section, ...]
    # Both are None on the pages of a person's own account.
    section: Section | None = None
    page: Page | None = None
    # Only a section's own pages have its tabs. Those under them have a way back instead.
    tabs: tuple[Page, ...] = ()


def menu_at(roles: frozenset[Role], path: str, route: str) -> Menu:
    sections = sections_for(roles)
    if path.startswith(_address_of("account")):
        return Menu(sections)
    places = ((section, page) for section in sections for page in section.pages)
    section, page = max(places, key=lambda place: place[1].nearness_to(path))
    has_tabs = len(section.pages) > 1 and route in (page.route, *page.also)
    return Menu(sections, section, page, section.pages if has_tabs else ())


@cache
def sections_for(roles: frozenset[Role]) -> tuple[Section, ...]:
    def shown(page: Page) -> bool:
        has_the_admins_log = page is _COUNSELLORS_LOG and Role.ADMIN in roles
        return not roles.isdisjoint(page.roles) and not has_the_admins_log

    own = (replace(each, pages=tuple(filter(shown, each.pages))) for each in _SECTIONS)
    sections = [_HOME, *(each for each in own if each.pages)]
    if len(sections) > MOST_SECTIONS:
        sections.remove(_STAFF)
        sections[sections.index(_SCHOOLS)] = replace(_SCHOOLS, pages=_SCHOOLS.pages + _STAFF.pages)
    return tuple(sections)


@cache
def _address_of(route: str) -> str:
    return reverse(route)
