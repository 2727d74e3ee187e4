#!/bin/bash
# Makes this folder's fictional records. Run it with commit 5aa6a70's hcad-screen on PATH.
set -euo pipefail
cd "$(dirname "$0")"
HCAD_DATA_DIR=$(mktemp -d)
export HCAD_DATA_DIR HCAD_SECRET_KEY=a-key-for-fictional-records-that-guards-nothing-0123456789
hcad-screen shell --verbosity=0 <<'PYTHON'
import gzip, json, os, sqlite3
from datetime import timedelta
from pathlib import Path
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone
from allauth.mfa.totp.internal.auth import TOTP
from config.database import prepare_database
from rules import store
from screening.api.tokens.keeping import make_token
from screening.comparison.models import ComparisonRun
from screening.consent.recording import record_consent
from screening.demo.school import build_school
from screening.jobs.running import run_here
from screening.privacy import erasure, retention
from screening.review import cases
from screening.schools import classes, students
from screening.second_look import answering, asking
from screening.staff import invitations, people, teaching
from screening.support import documents
from screening.training import rule_files
from screening.windows.scheduling import save_window

prepare_database()
build_school()
teacher, counsellor, admin = (User.objects.get(email=f"{each}@demo.example") for each in ("teacher", "counsellor", "admin"))
for person in (teacher, counsellor, admin):
    person.set_password("correct-horse-battery")
    person.save()
school, today, far = School.objects.get(), timezone.localdate(), timezone.now() + timedelta(36500)
classes.save_school(admin, School(name="Elm: Lower, Upper", consent_mode="opt_in"))
choir = classes.save_class(admin, SchoolClass(school=school, name="Choir"))
leaver = people.add(admin, "Lee Vur", "lee@demo.example", False, [school])
teaching.assign(admin, leaver, [choir], "subject_teacher")
invitations.new_link(admin, leaver)
TOTP.activate(User.objects.get(email="ash2@demo.example"), "JBSWY3DPEHPK3PXP")
save_window(admin, Window(school=school, name="Concerns", mode="concern_only", every_class=False, opens_on=today, closes_on=today), [choir])
case = Case.objects.get(plan__isnull=False)
asking.make_parent_link(leaver, case, "Aunt")
people.mark_as_left(admin, leaver)
asking.revoke(counsellor, asking.make_parent_link(counsellor, case)[0])
link, parent_token = asking.make_parent_link(counsellor, case, "Father")
Request.objects.filter(pk=link.pk).update(expires_at=far)
other = asking.teachers_at(school.pk).exclude(pk=teacher.pk)[1]
answering.answer(asking.ask_teacher(counsellor, case, "second_teacher", other), answering.Impact(not_known=True))
documents.save_letter(counsellor, case, "Dear parent,\n\nPlease call us.")
documents.save_referral(counsellor, case, "Your opinion, please.")
documents.record_disclosure(counsellor, case, "Dr Ode, Riverside Clinic", "Assessment", "written_consent", today)
cases.reopen(counsellor, Case.objects.filter(state="closed", touched=True).first())
quiet = list(Student.objects.filter(cases=None).order_by("pk")[:5])
cases.raise_concern(counsellor, quiet[0], "Tired every morning.")
record_consent(admin, [quiet[1].pk], False, False)
erasure.set_hold(admin, quiet[2], True)
students.leave(admin, quiet[3])
erasure.erase(admin, quiet[4])
retention.set_years(admin, 50)
rules = rule_files.export_rules(admin, StoredRuleSet.objects.get(pk=store.active_version()))
Path("rules.json").write_text(rules)
rule_files.import_rules(admin, rules.encode())
run_here(ComparisonRun.objects.create())
api_token = make_token(counsellor, "Reports", 30, False)
ApiToken.objects.update(expires_at=far)
for person, addresses in {
    counsellor: ["/cases/", f"/cases/{case.pk}/", f"/privacy/students/{case.student_id}/json/", "/privacy/log/"],
    admin: [f"/schools/students/{case.student_id}/", "/privacy/"],
    teacher: ["/classes/"],
}.items():
    client = Client(headers={"host": "localhost"})
    client.force_login(person)
    assert all(client.get(each).status_code == 200 for each in addresses)
levels = "".join(store.load(store.active_version()).score(each).level.value[0] for each in range(8192))
Path("facts.json").write_text(json.dumps({"parent_token": parent_token, "api_token": api_token, "case": case.pk, "levels": levels}))
call_command("backup", "backup.zip")
copy = Path(os.environ["HCAD_DATA_DIR"], "copy")
connection.cursor().execute("VACUUM INTO %s", [str(copy)])
Path("database.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))
PYTHON
rm -r "$HCAD_DATA_DIR"
