"""Previewing and applying simulated rosters through the import page.

With `stall`, how long a teacher's save waits for a large import. With `limit`, the memory at the largest
roster. With --database, on an empty PostgreSQL database.
"""

import argparse
import datetime as dt
import io
import multiprocessing
import os
import random
import re
import resource
import tempfile
import time
import uuid
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import django

from rules.items import KEYS
from spreadsheets import csv_chunks, read_table, write_xlsx

STUDENTS = 50_000
TARGET_SECONDS = 20
CHANGED = 100_000
HEADER = (
    "ID",
    "First name",
    "Last name",
    "DOB",
    "Sex",
    "Year",
    "School",
    "Class",
    "Teacher email",
    "Address",
)
Row = tuple[str, ...]


def simulated_rows(students: int, year: int = 3) -> list[Row]:
    """Schools of 500 and classes of 25. Another `year` puts every student in another class."""
    chance = random.Random(1)

    def name() -> str:
        return "".join(chance.choice("bdklmnrst") + chance.choice("aeiou") for _ in range(3)).title()

    return [
        (
            *(f"{number:07}", name(), name()),
            f"{dt.date(2016, 9, 1) + dt.timedelta(chance.randrange(2000)):%d/%m/%Y}",
            *(chance.choice("FM"), str(year), f"School {number // 500}", f"{year}-{number % 500 // 25}"),
            *(f"teacher{number // 25}@example.org", f"{number % 200} {name()} Road"),
        )
        for number in range(students)
    ]


def as_csv(rows: Iterable[Row], header: Row = HEADER) -> bytes:
    return "".join(csv_chunks(header, rows)).encode()


def without_ids(rows: Sequence[Row]) -> bytes:
    return as_csv([row[1:] for row in rows], HEADER[1:])


def as_xlsx(rows: Sequence[Row]) -> bytes:
    stream = io.BytesIO()
    write_xlsx(stream, HEADER, rows)
    return stream.getvalue()


def as_clever(rows: Sequence[Row]) -> bytes:
    firsts = rows[::25]
    tables: dict[str, tuple[str, Sequence[Row]]] = {
        "schools": ("School_id School_name", [(row[6], row[6]) for row in rows[::500]]),
        "students": ("Student_id First_name Last_name DOB Gender Grade School_id", [row[:7] for row in rows]),
        "teachers": (
            "School_id Teacher_id First_name Last_name Teacher_email",
            [(row[6], row[8], row[2], row[1], row[8]) for row in firsts],
        ),
        "sections": ("Section_id School_id Name Teacher_id", [(row[8], *row[6:9]) for row in firsts]),
        "enrollments": ("Section_id Student_id", [(row[8], row[0]) for row in rows]),
    }
    return zipped(tables)


def zipped(tables: Mapping[str, tuple[str, Iterable[Row]]]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, (header, content) in tables.items():
            archive.writestr(f"{file}.csv", as_csv(content, tuple(header.split())))
    return stream.getvalue()


def as_one_roster(rows: Sequence[Row], classes_each: int) -> bytes:
    """With IDs as long as real ones, and days for every enrolment."""

    def guid(*parts: object) -> str:
        return str(uuid.uuid5(uuid.NAMESPACE_OID, repr(parts)))

    year = dt.date.today().year
    tables: dict[str, tuple[str, Iterable[Row]]] = {
        "orgs": ("sourcedId name", ((row[6], row[6]) for row in rows[::500])),
        "users": (
            "sourcedId identifier givenName familyName grades orgSourcedIds role",
            ((guid(row[0]), *row[:3], *row[5:7], "student") for row in rows),
        ),
        "classes": (
            "sourcedId title schoolSourcedId",
            (
                (f"{n}-{row[8][7:-12]}", f"{row[7]} {n}", row[6])
                for row in rows[::25]
                for n in range(classes_each)
            ),
        ),
        "enrollments": (
            "sourcedId classSourcedId userSourcedId role endDate",
            (
                (
                    guid(row[0], row[5], n)[:18],
                    f"{n}-{row[8][7:-12]}",
                    guid(row[0]),
                    "student",
                    f"{year + 1}-07-01",
                )
                for row in rows
                for n in range(classes_each)
            ),
        ),
    }
    return zipped(tables)


def empty_installation() -> Any:
    """A client that is signed in as its admin."""
    from django.conf import settings
    from django.db import connection
    from django.test import Client

    from config.database import prepare_database
    from screening.models.accounts import User

    connection.close()
    for file in settings.DATA_DIR.glob("*.sqlite3*"):
        file.unlink()
    prepare_database()
    if connection.vendor == "postgresql" and User.objects.exists():
        raise SystemExit("Give an empty database.")
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_user("admin@example.org", "Admin", is_admin=True))
    return client


def run_import(client: Any, route: str, data: bytes) -> None:
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.urls import reverse

    from screening.jobs.running import run_here
    from screening.models.rosters import RecordsJob, RosterJob

    preview = client.post(reverse(route), {"upload": SimpleUploadedFile("upload", data)}).text
    fields = dict(re.findall(r'name="(held|apply)" value="([^"]+)"', preview))
    held = SimpleUploadedFile("held", fields["held"].encode())
    job_page = client.post(reverse(route), {"apply": fields["apply"], "held": held}).url
    run_here((RosterJob if route == "rosters:upload" else RecordsJob).objects.latest("pk"))
    result = client.get(job_page).text
    if " imported</h1>" not in result or "Nothing was" in result or "left out" in result:
        raise SystemExit(f"The import at {route} did not go through.")


def preview_and_apply(label: str, client: Any, data: bytes, students: int) -> float:
    from screening.models.schools import Enrolment

    started, cpu_started = time.perf_counter(), time.process_time()
    run_import(client, "rosters:upload", data)
    total, cpu = time.perf_counter() - started, time.process_time() - cpu_started
    if Enrolment.objects.filter(ended_on=None).count() != students:
        raise SystemExit(f"{label}: the import did not enrol {students:,} students.")
    print(f"{label:<30}{students:>7,} enrolled: {total:5.1f} s ({cpu:.1f} of CPU), target {TARGET_SECONDS} s")
    return cpu


def time_past_records(client: Any, rows: Sequence[Row]) -> None:
    from django.urls import reverse

    from screening.models.accounts import User
    from screening.models.schools import School

    School.objects.update(consent_mode=School.ConsentMode.OPT_OUT)
    User.objects.get(is_admin=True).counselled_schools.set(School.objects.all())
    chance = random.Random(2)
    records = [(row[0], "2024-03-01", *chance.choices(["yes", "no"], [1, 5], k=len(KEYS))) for row in rows]
    started = time.perf_counter()
    run_import(client, "past_records:upload", as_csv(records, ("ID", "Date", *KEYS)))
    print(f"{len(rows):,} past checklists previewed and applied: {time.perf_counter() - started:.1f} s")
    for file_format in ("csv", "xlsx"):
        started = time.perf_counter()
        data = client.post(reverse("past_records:export"), {"format": file_format}).getvalue()
        seconds = time.perf_counter() - started
        print(f"{len(read_table(data).rows):,} results exported as {file_format.upper()}: {seconds:.1f} s")


def main() -> None:
    rows = simulated_rows(STUDENTS)
    preview_and_apply("Warming up", empty_installation(), as_csv(rows[:500]), 500)
    client, few = empty_installation(), rows[: STUDENTS // 10]
    tenth = preview_and_apply("CSV", client, as_csv(few), len(few))
    time_past_records(client, few)
    client = empty_installation()
    whole = preview_and_apply("CSV", client, as_csv(rows), STUDENTS)
    print(f"Ten times the rows cost {whole / tenth:.1f} times the CPU; target about 10")
    preview_and_apply("CSV, everyone changing class", client, as_csv(simulated_rows(STUDENTS, 4)), STUDENTS)
    formats: dict[str, Callable[[Sequence[Row]], bytes]] = {
        "CSV without IDs": without_ids,
        "Clever zip": as_clever,
        "XLSX": as_xlsx,
    }
    for label, encode in formats.items():
        preview_and_apply(label, empty_installation(), encode(rows), STUDENTS)


def keep_saving(stop: Any, waits: Any) -> None:
    """A teacher, in a process of their own, whose student is among the first that the import changes."""
    django.setup()
    from screening.checklists.rateable import OffTheList
    from screening.checklists.saving import save_class_row
    from screening.models.answers import Answers, State
    from screening.models.checklists import Checklist
    from screening.models.schools import Enrolment
    from screening.models.windows import Window

    window, times = Window.objects.get(), []
    while not stop.wait(0.02):
        place = Enrolment.objects.current().order_by("student").select_related("school_class__school")[0]
        school_class = place.school_class
        saved = Checklist.objects.filter(student=place.student_id, school_class=school_class).first()
        version, teacher = saved.version if saved else 0, school_class.teachings.all()[0].teacher
        started = time.perf_counter()
        with suppress(OffTheList):
            answers = Answers.ticked(version % 2, State.FINISHED)
            save_class_row(teacher, school_class, window, place.student_id, answers, version)
        times.append(time.perf_counter() - started)
        if len(times) == 1:
            waits.put("saving")
    waits.put(times[1:])


def stall() -> None:
    from django.db import connection

    from screening.models.schools import School, Student
    from screening.models.windows import Window

    client = empty_installation()
    preview_and_apply("CSV", client, as_csv(simulated_rows(CHANGED)), CHANGED)
    School.objects.update(consent_mode=School.ConsentMode.OPT_OUT)
    school = Student.objects.earliest("pk").school
    Window.objects.create(school=school, name="Now", opens_on=school.today(), closes_on=dt.date(2999, 1, 1))
    processes = multiprocessing.get_context("spawn")
    with_consent = as_csv([(*row, "yes") for row in simulated_rows(CHANGED, 5)], (*HEADER, "Consent"))
    files = {
        "New year group and class": as_csv(simulated_rows(CHANGED, 4)),
        "The same, with consent": with_consent,
    }
    for label, data in files.items():
        stop, waits = processes.Event(), processes.Queue()
        teacher = processes.Process(target=keep_saving, args=(stop, waits), daemon=True)
        teacher.start()
        waits.get(timeout=60)
        preview_and_apply(label, client, data, CHANGED)
        stop.set()
        times, target = waits.get(timeout=60), 3 if connection.vendor == "sqlite" else 1
        teacher.join()
        print(f"Longest of {len(times):,} saves meanwhile: {max(times):.2f} s, target {target} s")


def limit() -> None:
    """The second import is the larger task: all that the first stored is in memory beside the file."""
    from screening.imports.rosters.reading import limits

    client, students = empty_installation(), limits.MOST_STUDENTS
    each = (limits.MOST_BUNDLE_ROWS - students - 1000) * 25 // (students * 26)
    for year in (3, 4):
        data = as_one_roster(simulated_rows(students, year), each)
        preview_and_apply(f"OneRoster, {each} classes each", client, data, students * each)
        print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB, target 2")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=["stall", "limit"])
    parser.add_argument("--database", default="", metavar="URL")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # Its own SQLite file, whatever the shell points at: this empties the database.
        os.environ.update(
            HCAD_DATA_DIR=folder, DATABASE_URL=arguments.database, DJANGO_SETTINGS_MODULE="config.settings"
        )
        django.setup()
        {"stall": stall, "limit": limit}.get(arguments.what, main)()
