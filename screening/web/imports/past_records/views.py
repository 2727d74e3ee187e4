from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET

from rules import store
from screening.access import scope
from screening.imports.past_records import export, full_form_export
from screening.imports.past_records.fields import RECORD_FIELDS
from screening.imports.past_records.importing import RecordsPlan, log_preview, plan_records, read_for
from screening.imports.past_records.reading import Record, open_records
from screening.imports.remembering import Source
from screening.imports.rosters.reading.sources import Files
from screening.imports.rosters.stored import latest_day
from screening.models.rosters import RecordsJob
from screening.web.access.idle import polled
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.imports.flow import LINES_SHOWN, ImportPage
from screening.web.imports.grid import ASKED, Tone, Verdict
from screening.web.imports.past_records.forms import ExportForm, RecordOptionsForm
from screening.web.pages.downloads import download
from screening.web.pages.form_page import posted
from spreadsheets import Account, Spreadsheet

# A workbook is built whole before any of it is sent, so a larger one would outlast the request.
MAX_WORKBOOK_ROWS = 50_000


class PastRecordsPage(ImportPage):
    title = "Past records"
    area = "past_records"
    job_model = RecordsJob
    fields = RECORD_FIELDS
    row_kinds = {"student": "A record", "header": "Column names", "skip": "Skip"}

    def options_form(self, data: Any) -> RecordOptionsForm:
        return RecordOptionsForm(self.request.user, data)

    def open(self, files: Files, account: Account) -> Spreadsheet:
        return open_records(files, account)

    def whose(self, source: Source) -> list[object]:
        return [self.area, *sorted(school.pk for school in scope.schools_counselled(self.request.user))]

    def verdicts(self, plan: RecordsPlan) -> dict[str, Verdict]:
        return {each.who.where: _verdict(each, each.index in plan.file.losses) for each in plan.file.records}

    def plan(self, source: Spreadsheet) -> RecordsPlan:
        return plan_records(self.request.user, read_for(self.request.user, source, **self.choices()))

    def show(self, plan: RecordsPlan) -> dict[str, Any]:
        log_preview(self.request.user, plan, LINES_SHOWN)
        rules = store.load(store.active_version())

        def level(record: Record) -> str:
            return "" if record.pattern is None or record.by_parent else rules.score(record.pattern).level

        return {"lines": [(each, level(each.record)) for each in plan.additions[:LINES_SHOWN]]}


def _verdict(record: Record, loses_something: bool) -> Verdict:
    if record.pattern is None:
        holds = "Outcome"
    elif record.rated_by:
        holds = f"{record.rated_by.capitalize()}'s checklist{', outcome' if record.finding else ''}"
    else:
        return ASKED
    return Verdict(holds, Tone.NOTED, "Part of it is not used") if loses_something else Verdict(holds)


@role_required(Role.COUNSELLOR)
def import_past_records(request: StaffRequest) -> HttpResponseBase:
    return PastRecordsPage(request).respond()


@role_required(Role.COUNSELLOR)
@polled
def import_job(request: StaffRequest, job_id: int) -> HttpResponseBase:
    return PastRecordsPage(request).respond_for_job(job_id)


@role_required(Role.COUNSELLOR)
@require_GET
def template(request: StaffRequest) -> HttpResponseBase:
    return download("past-records-template", export.TEMPLATE_HEADER, [])


@role_required(Role.COUNSELLOR)
def export_results(request: StaffRequest) -> HttpResponseBase:
    form = ExportForm(request.user, posted(request))
    if form.is_valid():
        window, in_full = form.cleaned_data["window"], form.cleaned_data["full_forms"]
        results, forms = (
            export.results(request.user, window),
            full_form_export.full_forms(request.user, window),
        )
        as_workbook, count = form.cleaned_data["format"] == "xlsx", (forms if in_full else results).count()
        if not count:
            form.add_error("window", "There are no results to export.")
        elif as_workbook and count > MAX_WORKBOOK_ROWS:
            form.add_error(
                "format", f"A workbook takes {MAX_WORKBOOK_ROWS:,} results. Choose CSV or one window."
            )
        else:
            today = latest_day(scope.schools_counselled(request.user))
            if in_full:
                rows = full_form_export.full_form_rows(request.user, forms)
                return download(f"full-forms-{today}", full_form_export.HEADER, rows, as_workbook)
            rows = export.result_rows(request.user, results)
            return download(f"results-{today}", export.HEADER, rows, as_workbook)
    context = {
        "title": "Export results",
        "intro": "A row for each finished checklist in your schools, with its answers, level and outcome, "
        "and one for each student who has only an outcome. Every row says whether consent still stands. "
        "The file names children, so keep it as you would any health record. The export is logged.",
        "form": form,
        "submit": "Download",
        "back": reverse("past_records:upload"),
    }
    return render(request, "pages/form.html", context)
