"""A simulated installation to time things on: schools of 600, classes of 30, ten checklists a student.

Call `open_district()` before importing any model. It fills the database that DATABASE_URL names, if
that is set and empty; otherwise it works on a throwaway copy of a cached SQLite database.
Staff are admin@, counsellor<N>@ and teacher<N>@district.example, numbered from 1, as are their schools
and classes. The open window has no answers in even-numbered classes.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from random import Random

import django

PASSWORD = "district-benchmark"
CLASS_SIZE = 30
CLASSES_A_SCHOOL = 20
PAST_WINDOWS = 10
_ROOT = Path(__file__).parents[1]


def open_district(students: int = 100_000) -> None:
    open_database(str(students), lambda: fill_schools(students))


def open_database(name: str, fill: Callable[[], None]) -> None:
    folder = Path(tempfile.mkdtemp(prefix="hcad-district-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ.update(HCAD_DATA_DIR=str(folder), DJANGO_SETTINGS_MODULE="config.settings")
    # A database opens only with the key that it was set up with.
    os.environ.setdefault("HCAD_SECRET_KEY", "a-key-for-simulated-children-only-" * 2)
    cached = None if os.environ.get("DATABASE_URL") else _cache_path(name)
    if cached and cached.exists():
        shutil.copy(cached, folder / "hcad.sqlite3")
    django.setup()

    from django.conf import settings
    from django.db import connection, transaction

    from config.database import prepare_database
    from screening.checklists.placing import place_due_windows
    from screening.models.schools import Student

    settings.REACH_IS_ASSUMED = True
    prepare_database()
    if Student.objects.exists():
        return
    with transaction.atomic():
        fill()
    place_due_windows()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")
        if not cached:
            return
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    # Copying a file that this process has open would drop its locks.
    connection.close()
    for stale in cached.parent.glob(f"{name}-*"):
        stale.unlink(missing_ok=True)
    Path(shutil.copy(folder / "hcad.sqlite3", folder / "finished")).replace(cached)


def _cache_path(name: str) -> Path:
    sources = [*sorted(_ROOT.glob("*/migrations/0*.py")), Path(__file__), _ROOT / "benchmarks/sites.py"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    made = f"{name}-{date.today()}-{digest}.sqlite3"
    path = Path(tempfile.gettempdir(), "hcad-district-cache", made)
    path.parent.mkdir(exist_ok=True)
    return path


def insert(model: type, names: str, rows: object, **constants: object) -> None:
    """Plain SQL, since making a million model objects would take minutes. Other fields get their defaults."""
    from django.db import connection

    blank, given = model(**constants), [model._meta.get_field(name) for name in names.split()]
    rest = [field for field in model._meta.concrete_fields if field not in given and not field.primary_key]
    rest = [field for field in rest if field.attname in constants or not field.has_db_default()]
    defaults = tuple(field.get_db_prep_save(field.pre_save(blank, True), connection) for field in rest)
    columns = ", ".join(connection.ops.quote_name(field.column) for field in given + rest)
    rows = ((*row, *defaults) for row in rows)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {model._meta.db_table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        marks = ", ".join("?" * len(given + rest))
        connection.connection.executemany(
            f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks})", rows
        )


def fill_schools(
    count: int,
    classes_a_school: int = CLASSES_A_SCHOOL,
    past_windows: int = PAST_WINDOWS,
    days_apart: int = 60,
) -> None:
    # Rows are numbered from 1 in the order that they go in, which the links between them rely on.
    from django.contrib.auth.hashers import make_password
    from django.db import connection
    from django.utils import timezone

    from rules import store
    from rules.items import ALL_ITEMS
    from screening.demo.children import simulate_child
    from screening.models.accounts import User
    from screening.models.cases import Case, Outcome
    from screening.models.checklists import Checklist, Revision
    from screening.models.schools import Enrolment, School, SchoolClass, Student, Teaching
    from screening.models.windows import Window

    random, today = Random(7), timezone.localdate()
    classes = range(1, -(-count // CLASS_SIZE) + 1)
    schools = range(1, -(-len(classes) // classes_a_school) + 1)
    password = make_password(PASSWORD)
    insert(School, "name", ((f"School {n:03}",) for n in schools), consent_mode="opt_out")
    insert(SchoolClass, "school name", (((n - 1) // classes_a_school + 1, f"Class {n}") for n in classes))
    staff = [("teacher", n) for n in classes] + [("counsellor", n) for n in schools]
    insert(
        User,
        "email name",
        ((f"{r}{n}@district.example", f"{r.title()} {n}") for r, n in staff),
        password=password,
    )
    User.objects.create(email="admin@district.example", name="Admin", password=password, is_admin=True)
    insert(Teaching, "teacher school_class", ((n, n) for n in classes))
    insert(User.counselled_schools.through, "user school", ((len(classes) + n, n) for n in schools))
    opened = [today - timedelta(7 + days_apart * ago) for ago in range(past_windows, -1, -1)]
    windows = (
        (n, f"Window {i + 1}", str(day), str(day + timedelta(30)))
        for n in schools
        for i, day in enumerate(opened)
    )
    insert(Window, "school name opens_on closes_on", windows)

    # Simulating answers is slow, so students share 5,000 simulated children and their answers.
    pool = [simulate_child(random) for _ in range(5000)]
    patterns = [[child.ticks(random) for _ in opened] for child in pool]
    # (student, class, school, place in the pool)
    students = [
        (n + 1, n // CLASS_SIZE + 1, n // (CLASS_SIZE * classes_a_school) + 1, random.randrange(len(pool)))
        for n in range(count)
    ]

    def details(student: int, school_class: int, school: int, place: int) -> tuple:
        child, year = pool[place], 2 + school_class % 7
        born = date(today.year - year - 6, 9, 15) + timedelta(30 * child.months_younger)
        return school, f"{student:07}", child.given_name, child.family_name, child.sex, str(year), str(born)

    fields = "school roster_id given_name family_name sex year_group birth_date"
    insert(Student, fields, (details(*each) for each in students))
    insert(Enrolment, "student school_class", (each[:2] for each in students))

    version = store.active_version()
    scores = [(score.level.value, score.rule.id if score.rule else "") for score in store.load(version).table]
    rated = [
        (student, school_class, school_class, (school - 1) * len(opened) + i + 1, day, yes, *scores[yes])
        for i, day in enumerate(map(str, opened))
        for student, school_class, school, place in students
        if i < past_windows or school_class % 2
        for yes in [patterns[place][i]]
    ]
    scored = {"answered": ALL_ITEMS, "rule_set_id": version, "version": 1}
    insert(Checklist, "student school_class rater window rated_on yes level rule_id", rated, **scored)
    history = ((n, row[2], *row[5:]) for n, row in enumerate(rated, 1))
    insert(Revision, "checklist by yes level rule_id", history, **scored)

    def moment(days_ago: int) -> object:
        return connection.ops.adapt_datetimefield_value(timezone.now() - timedelta(days_ago))

    last_window = list(islice(enumerate(rated, 1), count * (past_windows - 1), count * past_windows))
    followed = [(n, row) for n, row in last_window if random.random() < (0.8 if row[6] == "review" else 0.05)]
    closed = ((row[0], n, moment(60), *[moment(random.randrange(30, 58))] * 2) for n, row in followed)
    insert(Case, "student checklist opened_at decided_at closed_at", closed, state="closed")
    outcomes = (
        (row[0], n, pool[students[row[0] - 1][3]].has_condition) for n, (_, row) in enumerate(followed, 1)
    )
    insert(Outcome, "student case confirmed", outcomes, source="clinician", dated=today - timedelta(20))
    this_window = islice(enumerate(rated, 1), count * past_windows, None)
    insert(Case, "student checklist", ((row[0], n) for n, row in this_window if row[6] == "review"))
