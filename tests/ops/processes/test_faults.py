"""Things break while teachers work. Two web processes, a worker and a scheduler, on PostgreSQL and Redis."""

import socketserver
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import psycopg
import pytest
from celery import Celery
from django.urls import reverse

from benchmarks.district import PASSWORD
from tests.support.installation import Installation, Person, health, wait_until_serving
from tests.support.servers import free_port, wait_for
from tests.support.teachers import Teacher

RUN_JOB = "screening.jobs.tasks.run_job"


class District(Installation):
    def open(self):
        self.run("migrate", "--no-input")
        self.scheduler = self.background("scheduler")
        self.webs = [self.web(wait=False), self.web(wait=False)]
        self.workers = [self.worker()]
        for web in self.webs:
            wait_until_serving(web)
        self.admin = Person(self.webs[0], "admin@district.example", PASSWORD)
        self._empty_classes = count(2, 2)

    def connect(self, **options):
        return psycopg.connect(self.environment["DATABASE_URL"], **options)

    def one(self, query, *values):
        with self.connect() as connection:
            return connection.execute(query, values or None).fetchone()[0]

    def teacher(self, web=0):
        number = next(self._empty_classes)
        person = Person(self.webs[web], f"teacher{number}@district.example", PASSWORD)
        return Teacher(number, self.webs[web].url, person.session.cookies.get_dict())

    def send(self, task, *arguments):
        with Celery(broker=self.environment["CELERY_BROKER_URL"], set_as_current=False) as client:
            client.send_task(task, arguments)

    def retrain(self):
        assert self.admin.post("/model/retrain/").status_code == 302
        return self.one("SELECT max(id) FROM screening_trainingrun")

    def state_of(self, run):
        return self.one("SELECT state FROM screening_trainingrun WHERE id = %s", run)

    def let_time_pass(self, run):
        query = (
            "UPDATE screening_trainingrun SET heard_at = now() - interval '5 min' WHERE id = %s RETURNING 1"
        )
        self.one(query, run)

    def version_made_by(self, run):
        wait_for(lambda: self.state_of(run) in ("done", "failed"), seconds=120)
        assert self.state_of(run) == "done", self.logs
        return self.one("SELECT rule_set_id FROM screening_trainingrun WHERE id = %s", run)

    @contextmanager
    def run_held_halfway(self):
        """A run that has been claimed, and waits to read the outcomes."""
        with self.connect() as holder:
            holder.execute("LOCK TABLE screening_outcome")
            run = self.retrain()
            wait_for(lambda: self.state_of(run) == "running")
            yield run
            holder.close()

    def assert_nothing_lost_or_doubled(self, teachers):
        with self.connect() as connection:
            for teacher in teachers:
                # Settles the row that was on its way when the fault came.
                assert teacher.save() == 200
                assert teacher.stored(connection.cursor()) == set(teacher.acknowledged)
        doubled = (
            "SELECT 1 FROM screening_case WHERE closed_at IS NULL GROUP BY student_id HAVING count(*) > 1"
        )
        assert self.one(f"SELECT count(*) FROM ({doubled}) doubled") == 0
        without_case = """
            SELECT count(*) FROM screening_checklist checklist
            WHERE level = 'review' AND school_class_id = ANY(%s) AND window_id = ANY(%s) AND NOT EXISTS (
                SELECT 1 FROM screening_case WHERE student_id = checklist.student_id AND closed_at IS NULL)
        """
        places = [each.class_id for each in teachers], [each.window_id for each in teachers]
        assert self.one(without_case, *places) == 0

    def assert_one_rule_set_for_each_run(self):
        runs = self.one("SELECT count(*) FROM screening_trainingrun")
        assert self.one("SELECT count(*) FROM screening_trainingrun WHERE state = 'done'") == runs
        assert self.one("SELECT count(*) FROM rules_storedruleset WHERE origin = 'trained'") == runs


@pytest.fixture(scope="module")
def mail_port():
    return free_port()


@pytest.fixture(scope="module")
def district(tmp_path_factory, postgresql, redis_server, fill_district, secret_key, mail_port):
    with District(
        tmp_path_factory.mktemp("district"),
        DATABASE_URL=fill_district(postgresql.new_database()),
        CELERY_BROKER_URL=redis_server.url,
        HCAD_SECRET_KEY=secret_key,
        HCAD_SITE_URL="http://district.example",
        EMAIL_URL=f"smtp://127.0.0.1:{mail_port}",
        HCAD_FROM_EMAIL="checklist@district.example",
    ) as site:
        site.open()
        yield site


@contextmanager
def saving(teachers):
    """The teachers save as fast as they can, before, during and after the block. Gives their statuses."""
    statuses, stop = [], threading.Event()

    def work(teacher):
        while not stop.is_set():
            statuses.append(teacher.save())
            if statuses[-1] != 200:
                time.sleep(0.05)

    def wait_for_more_saves():
        before = [len(teacher.acknowledged) for teacher in teachers]
        wait_for(lambda: all(len(t.acknowledged) > n + 5 for t, n in zip(teachers, before, strict=True)))

    with ThreadPoolExecutor(len(teachers)) as pool:
        working = pool.map(work, teachers)
        try:
            wait_for_more_saves()
            yield statuses
            wait_for_more_saves()
        finally:
            stop.set()
        list(working)


def test_a_worker_killed_while_training_leaves_no_run_stuck(district):
    teacher = district.teacher()
    with district.run_held_halfway() as run:
        district.workers.pop().kill()
    assert teacher.save() == 200
    district.workers.append(district.worker())
    district.let_time_pass(run)
    district.version_made_by(run)
    assert district.one("SELECT tries FROM screening_trainingrun WHERE id = %s", run) == 2
    district.assert_one_rule_set_for_each_run()
    district.assert_nothing_lost_or_doubled([teacher])
    assert district.scheduler.alive_file.exists()


def test_a_task_delivered_twice_makes_one_rule_set(district, redis_server):
    def deliver_again():
        district.send(RUN_JOB, "screening.TrainingRun", run)
        # The worker's one free process takes messages in order, so this one comes after.
        heard = district.one("SELECT worker_heard_at FROM screening_installation")
        district.send("screening.health.tasks.heartbeat")
        wait_for(lambda: district.one("SELECT worker_heard_at FROM screening_installation") > heard)

    with district.run_held_halfway() as run:
        deliver_again()
    district.version_made_by(run)
    deliver_again()
    assert district.one("SELECT tries FROM screening_trainingrun WHERE id = %s", run) == 1
    district.assert_one_rule_set_for_each_run()


@pytest.mark.parametrize("fault", ["stopped", "frozen"])
def test_without_redis_teachers_work_and_training_waits(district, redis_server, fault):
    stop, start = {
        "stopped": (redis_server.stop, redis_server.start),
        "frozen": (redis_server.process.freeze, redis_server.process.thaw),
    }[fault]
    logged = len(district.webs[0].output)
    stop()
    try:
        teacher = district.teacher()
        run = district.retrain()
        assert [teacher.save() for _ in range(10)] == [200] * 10
        assert "level-" in teacher.reply["result"]
        assert health(district.webs[1]).json()["database"] == "ok"
        wait_for(lambda: f"Could not send {RUN_JOB}" in district.webs[0].output[logged:])
        assert district.state_of(run) == "waiting"
    finally:
        start()
    district.let_time_pass(run)
    district.version_made_by(run)
    district.assert_one_rule_set_for_each_run()
    district.assert_nothing_lost_or_doubled([teacher])


def test_a_web_process_killed_during_saves_loses_no_acknowledged_row(district):
    teachers, web = [district.teacher(web=1) for _ in range(3)], district.webs[1]
    with saving(teachers) as statuses:
        web.kill()
        web.start()
    assert set(statuses) == {200, None}
    district.assert_nothing_lost_or_doubled(teachers)


def test_postgresql_crashing_gives_a_plain_503_and_loses_nothing(district, postgresql):
    teachers = [district.teacher(web) for web in (0, 1)]
    with saving(teachers) as statuses, district.run_held_halfway() as run:
        postgresql.stop()
        try:
            down, page = health(district.webs[0]), district.admin.get("/model/")
            wait_for(lambda: 503 in statuses)
        finally:
            postgresql.start()
    assert (down.status_code, down.json()["database"]) == (503, "down")
    assert page.status_code == 503
    assert "What was already saved is safe" in page.text
    assert set(statuses) == {200, 503}
    district.assert_nothing_lost_or_doubled(teachers)
    district.let_time_pass(run)
    district.version_made_by(run)
    district.assert_one_rule_set_for_each_run()


def test_of_two_admins_activating_at_once_one_wins_and_every_process_follows(district):
    district.python(
        f"User.objects.create_user('second@district.example', 'Second', {PASSWORD!r}, is_admin=True)\n"
        "from rules import starter, store\n"
        "for _ in 'ab': store.add(starter.STARTER, 'imported')"
    )
    admins = [district.admin, Person(district.webs[1], "second@district.example", PASSWORD)]
    teachers = [district.teacher(web) for web in (0, 1)]
    assert [teacher.save() for teacher in teachers] == [200, 200]
    newest = district.one("SELECT max(version) FROM rules_storedruleset")
    versions = [newest - 1, newest]

    def activate(admin, version):
        return admin.post(f"/model/versions/{version}/activate/", replacing=1).status_code

    with ThreadPoolExecutor(2) as pool:
        # Both have seen version 1 as active, and judged their candidate, before either may write.
        with district.connect() as holder:
            holder.execute("SELECT 1 FROM rules_storedruleset WHERE version = 1 FOR NO KEY UPDATE")
            answers = pool.map(activate, admins, versions)
            wait_for(lambda: district.one("SELECT count(*) FROM pg_locks WHERE NOT granted") >= 2)
        statuses = list(answers)
    assert sorted(statuses) == [302, 409]
    winner = versions[statuses.index(302)]
    assert district.one("SELECT array_agg(rule_set_id ORDER BY id) FROM rules_activation") == [1, winner]
    for teacher in teachers:
        assert teacher.save() == 200
        assert district.one("SELECT rule_set_id FROM screening_revision ORDER BY id DESC LIMIT 1") == winner


class MailServer(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.messages.append(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


def test_email_waits_for_a_mail_server_that_is_down(district, mail_port):
    deliver = "screening.mail.tasks.deliver_mail"
    district.python("AddressProof.objects.create(address='http://district.example')")
    asked = district.admin.post(reverse("forgotten_password"), email="teacher1@district.example")
    assert asked.status_code in (200, 302)
    wait_for(lambda: district.one("SELECT count(*) FROM screening_queuedmail") == 1)
    district.send(deliver)
    wait_for(lambda: "The mail server cannot be reached" in district.logs)
    district.assert_nothing_lost_or_doubled([district.teacher()])

    with socketserver.TCPServer(("127.0.0.1", mail_port), MailServer) as server:
        server.messages, server.timeout = [], 60
        district.one("UPDATE screening_queuedmail SET due_at = now() RETURNING 1")
        district.send(deliver)
        server.handle_request()
    wait_for(lambda: district.one("SELECT count(*) FROM screening_queuedmail") == 0)
    [message] = server.messages
    assert "To: teacher1@district.example" in message
    assert "http://district.example/" in message


def test_health_tells_a_late_worker_from_a_dead_database(district):
    district.workers.pop().kill()
    district.one("UPDATE screening_installation SET worker_heard_at = now() - interval '5 min' RETURNING 1")
    late = health(district.webs[0])
    assert (late.status_code, late.json()) == (
        200,
        {"status": "degraded", "database": "ok", "worker": "late", "mail": "ok"},
    )
    district.workers.append(district.worker())
    wait_for(lambda: health(district.webs[0]).json()["worker"] == "ok")
