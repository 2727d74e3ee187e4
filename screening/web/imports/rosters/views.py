from typing import Any

from django.http import HttpResponseBase
from django.views.decorators.http import require_GET

from screening.imports.remembering import Source, roster_schools
from screening.imports.rosters import export, wording
from screening.imports.rosters.importing import RosterImport, log_preview
from screening.imports.rosters.paring import pared
from screening.imports.rosters.planning.matching import Question, Replies
from screening.imports.rosters.planning.plan import Kind, Plan
from screening.imports.rosters.progress import finish
from screening.imports.rosters.reading.fields import ROSTER_FIELDS
from screening.imports.rosters.reading.roster import Entry
from screening.imports.rosters.reading.sources import Files, open_source
from screening.models.rosters import RosterJob
from screening.models.schools import School, SchoolClass
from screening.web.access.idle import polled
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.imports.flow import LINES_SHOWN, ImportPage
from screening.web.imports.forms import prefixed
from screening.web.imports.grid import ASKED, Tone, Verdict
from screening.web.imports.questions import QUESTIONS_SHOWN
from screening.web.imports.rosters.forms import RosterOptionsForm
from screening.web.pages.downloads import download
from spreadsheets import Account

MATCH = "match:"


class RosterPage(ImportPage):
    title = "Import a roster"
    area = "rosters"
    job_model = RosterJob
    fields = ROSTER_FIELDS
    row_kinds = {
        "student": "A student",
        "heading": "A class heading",
        "header": "Column names",
        "skip": "Skip",
    }

    def options_form(self, data: Any) -> RosterOptionsForm:
        schools = {str(pk): name for pk, name in School.objects.values_list("pk", "name")}
        initial = {"school": schools.get(self.request.GET.get("school", ""))}
        linked = self.request.GET.get("class", "")
        if linked.isdecimal() and len(linked) < 10:
            found = SchoolClass.objects.filter(pk=int(linked), is_active=True).first()
            initial |= {"school": found.school.name, "school_class": found.name} if found else {}
        form = RosterOptionsForm(data, initial=initial)
        form.school_names = schools.values()
        return form

    def open(self, files: Files, account: Account) -> Source:
        return open_source(files, account=account)

    def whose(self, source: Source) -> list[str]:
        return roster_schools(source, self.request.POST.get("school", "").strip())

    def choices(self) -> dict[str, Any]:
        posted = self.request.POST
        return super().choices() | {"replies": Replies(prefixed(posted, MATCH), posted.get("others", ""))}

    def plan(self, source: Source) -> Plan:
        return finish(RosterImport.as_of_today(source, **self.choices()).preview())

    def to_hold(self, files: Files, plan: Plan) -> tuple[Files, dict[str, Any]]:
        source = self.open(files, Account(dict(self.account.answers)))
        return {}, self.choices() | {"source": pared(source, plan)}

    def is_agreed(self, plan: Plan) -> bool:
        confirmed = not plan.is_mass_removal or "confirm" in self.request.POST
        return super().is_agreed(plan) and confirmed and not plan.unanswered

    def show(self, plan: Plan) -> dict[str, Any]:
        open_first = sorted(plan.questions, key=lambda question: bool(question.answer))[:QUESTIONS_SHOWN]
        log_preview(self.request.user, plan, LINES_SHOWN, open_first)
        context = _plan_context(plan) | _questions_context(open_first, self.choices()["replies"])
        unconfirmed = super().is_agreed(plan) and plan.is_mass_removal and plan.is_settled
        return context | {"unconfirmed": unconfirmed, "open_count": len(plan.unanswered)}

    def verdicts(self, plan: Plan) -> dict[str, Verdict]:
        noted = {note.partition(", column ")[0] for note in plan.roster.notes}
        read = {entry.where: _verdict(entry, entry.where in noted) for entry in plan.roster.entries}
        return read | {question.entry.where: ASKED for question in plan.unanswered}


def _verdict(entry: Entry, loses_a_cell: bool) -> Verdict:
    if entry.has_left:
        return Verdict("Has left", Tone.NOTED)
    taken_for = f"Student in {', '.join(entry.classes)}" if entry.classes else "Student"
    return Verdict(taken_for, Tone.NOTED, "A cell is left out") if loses_a_cell else Verdict(taken_for)


def _plan_context(plan: Plan) -> dict[str, Any]:
    groups = [(kind, plan.of_kind(kind)) for kind in Kind]
    return {
        "notes": wording.notes(plan),
        "warnings": wording.warnings(plan),
        "mass_removal": wording.mass_removal(plan) if plan.is_mass_removal else "",
        "groups": [
            {
                "kind": kind,
                "count": len(changes),
                "lines": list(map(wording.student_line, changes[:LINES_SHOWN])),
            }
            for kind, changes in groups
        ],
        "names_schools": len({each.school for each in plan.resulting_classes}) > 1,
        "class_lines": list(map(wording.class_line, plan.classes[:LINES_SHOWN])),
        "staff": [(plan.roster.teachers[email].name, email) for email in plan.new_staff[:LINES_SHOWN]],
    }


def _questions_context(shown: list[Question], replies: Replies) -> dict[str, Any]:
    """Answers to the questions that are not shown travel in hidden fields."""
    keys = {question.key for question in shown}
    return {
        "questions": [
            {
                "question": question,
                "name": MATCH + question.key,
                "chosen": replies.chosen.get(question.key),
                "row": wording.person(question.entry),
                "candidates": [(each.key, wording.candidate(each)) for each in question.candidates],
            }
            for question in shown
        ],
        "hidden_matches": [
            (MATCH + key, answer) for key, answer in replies.chosen.items() if key not in keys
        ],
        "others": replies.others,
    }


@role_required(Role.ADMIN)
def import_roster(request: StaffRequest) -> HttpResponseBase:
    return RosterPage(request).respond()


@role_required(Role.ADMIN)
@polled
def import_job(request: StaffRequest, job_id: int) -> HttpResponseBase:
    return RosterPage(request).respond_for_job(job_id)


@role_required(Role.ADMIN)
@require_GET
def export_roster(request: StaffRequest) -> HttpResponseBase:
    return download("roster", export.HEADER, export.roster_rows(request.user))


@role_required(Role.ADMIN)
@require_GET
def template(request: StaffRequest) -> HttpResponseBase:
    header, hints = zip(*export.TEMPLATE.items(), strict=True)
    return download("roster-template", header, [hints], as_workbook=request.GET.get("format") == "xlsx")
