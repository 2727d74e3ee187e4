"""OneRoster exports for tests, and a clock to import them by."""

import datetime as dt
from pathlib import Path

from screening.access import scope
from screening.imports.rosters.importing import RosterImport
from screening.imports.rosters.planning.matching import Replies
from screening.imports.rosters.progress import finish
from screening.imports.rosters.reading.sources import files_at, open_source
from screening.models.accounts import User
from spreadsheets import Account

CASES = Path(__file__).parents[1] / "imports" / "cases"
HEADERS = {
    "orgs": "sourcedId,name",
    "academicSessions": "sourcedId,startDate,endDate",
    "users": "sourcedId,givenName,familyName,email,identifier,primaryOrgSourcedId",
    "roles": "userSourcedId,role,orgSourcedId,roleType,beginDate,endDate,status",
    "classes": "sourcedId,title,schoolSourcedId,termSourcedIds",
    "enrollments": "sourcedId,classSourcedId,userSourcedId,role,beginDate,endDate,status",
    "demographics": "sourcedId,birthDate",
}
OAK = {
    "orgs": "o,Oak",
    "academicSessions": "year,2026-08-20,2027-06-20 spring,2027-03-01,2027-06-20",
    "users": "a,Ana,Lee,,N1 b,Ben,Ray,,N2 t,Tess,Ng,t@example.org u,Uma,Orr,u@example.org",
    "roles": "a,student,o b,student,o t,teacher,o u,teacher,o",
    "classes": "A,3A,o,year B,3B,o,year",
    "enrollments": "1,A,a,student 2,A,b,student 3,A,t,teacher 4,B,u,teacher",
}


def export(mode="bulk", **tables):
    """Each table is its rows, with spaces between them. A bulk export has Oak's for any other."""
    tables = OAK | tables if mode == "bulk" else tables
    manifest = "".join(f"file.{name},{mode if name in tables else 'absent'}\n" for name in HEADERS)
    files = {f"{name}.csv": "\n".join([HEADERS[name], *rows.split()]) for name, rows in tables.items()}
    return files | {"manifest.csv": f"propertyName,value\noneroster.version,1.2\n{manifest}"}


def importing(content, answers=None, **options):
    """`content` is a case's number, a list's text or an export's files."""
    if isinstance(content, dict):
        files = {name: text.encode() for name, text in content.items()}
    else:
        files = {"list.csv": content.encode()} if "\n" in content else files_at(next(CASES.glob(content)))
    return RosterImport.as_of_today(open_source(files, None, Account(answers or {})), Replies(), **options)


def run(content, answers=None, by=None, **options):
    return finish(importing(content, answers, **options).apply(by, lambda plan: True))


def set_clock(monkeypatch, moment):
    now = dt.datetime.fromisoformat(moment if "T" in moment else f"{moment}T12:00").replace(tzinfo=dt.UTC)
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)


def who_sees_whom():
    """The first names of the students whom each teacher sees, by the start of the teacher's address."""
    seen = {
        user.email.partition("@")[0]: sorted(scope.students_taught(user).values_list("given_name", flat=True))
        for user in User.objects.all()
    }
    return {teacher: " ".join(names) for teacher, names in seen.items() if names}
