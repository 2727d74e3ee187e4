"""Previewing and applying simulated rosters through the import page."""

import datetime as dt
import io
import os
import random
import re
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from typing import Any

import django

from rules.items import KEYS
from spreadsheets import csv_chunks, read_table, write_xlsx

STUDENTS = 50_000
TARGET_SECONDS = 20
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


def as_csv(rows: Sequence[Row], header: Row = HEADER) -> bytes:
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
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, (header, content) in tables.items():
            archive.writestr(f"{file}.csv", as_csv(content, tuple(header.split())))
    return stream.getvalue()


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
    print(f"{label:<30}{students:>7,} students: {total:5.1f} s ({cpu:.1f} of CPU), target {TARGET_SECONDS} s")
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # Its own SQLite file, whatever the shell points at: this empties the database.
        os.environ.update(HCAD_DATA_DIR=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        main()
