"""The upload form, then a preview as often as wanted, then the page of the job that applies it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, ClassVar

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from screening.imports.remembering import RememberingAccount, Source
from screening.imports.rosters import sealing
from screening.imports.rosters.jobs import Previewed, start_import
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.columns import Chosen, Field
from screening.imports.rosters.reading.sources import Files
from screening.jobs import running
from screening.models.rosters import ImportJob
from screening.web.access.roles import StaffRequest
from screening.web.imports import grid
from screening.web.imports.forms import OptionsForm, UploadForm, chosen_columns, prefixed
from screening.web.imports.questions import ANSWER, questions_context
from screening.web.pages.form_page import posted
from spreadsheets import Account, Spreadsheet, TableError

LINES_SHOWN = 300
JOBS_SHOWN = 3
BUNDLE_ROWS_SHOWN = 6


class ImportPage(ABC):
    title: ClassVar[str]
    # The URL namespace, and the folder that holds upload.html, preview.html and job.html.
    area: ClassVar[str]
    fields: ClassVar[tuple[Field, ...]]
    # What a person can say that a row is.
    row_kinds: ClassVar[Mapping[str, str]]
    job_model: ClassVar[type[ImportJob]]

    def __init__(self, request: StaffRequest) -> None:
        self.request = request
        self.account = RememberingAccount()
        self.chosen: Chosen = {}
        self.options = self.options_form(posted(request))
        self.own_jobs = self.job_model._default_manager.filter(by=request.user)

    @abstractmethod
    def options_form(self, data: Any) -> OptionsForm: ...

    @abstractmethod
    def open(self, files: Files, account: Account) -> Source: ...

    @abstractmethod
    def whose(self, source: Source) -> Iterable[object]:
        """With the file's headings, this says which source it is from."""

    @abstractmethod
    def plan(self, source: Any) -> Any: ...

    @abstractmethod
    def show(self, plan: Any) -> dict[str, Any]:
        """The preview's context. Logs the students whom it names."""

    @abstractmethod
    def verdicts(self, plan: Any) -> dict[str, grid.Verdict]:
        """What rows were taken for, by name. The grid is not logged, so they say nothing that is stored."""

    def choices(self) -> dict[str, Any]:
        return {"columns": self.chosen, **self.options.cleaned_data}

    def to_hold(self, files: Files, plan: Any) -> tuple[Files, dict[str, Any]]:
        """The files and the choices that the job is given."""
        return files, self.choices() | {"answers": dict(self.account.answers)}

    def is_agreed(self, plan: Any) -> bool:
        return bool(self.request.POST.get("apply") == plan.fingerprint) and not self.account.unanswered

    def respond(self) -> HttpResponse:
        request = self.request
        upload = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        # A large held upload comes back as a file, which Django's limit on form fields does not count.
        sealed = request.POST.get("held") or "".join(
            each.read().decode(errors="replace") for each in request.FILES.getlist("held")
        )
        if sealed or upload.is_valid():
            try:
                files = sealing.unseal(sealed, request.user) if sealed else upload.uploaded()
                source = self._open(files, prefixed(request.POST, ANSWER))
            except TableError as error:
                upload.errors.clear()
                upload.add_error("upload", str(error))
            else:
                return self._preview_or_start(files, source, sealed)
        jobs = self.own_jobs.order_by("-pk")[:JOBS_SHOWN]
        return self._render("upload", form=upload, options=self.options, jobs=jobs)

    def respond_for_job(self, job_id: int) -> HttpResponse:
        """Its progress, and then its result. Posting stops it."""
        job = get_object_or_404(self.own_jobs, pk=job_id)
        if self.request.method != "POST":
            return self._render(
                "job", job=job, result=job.result, upload_address=reverse(f"{self.area}:upload")
            )
        running.stop(job)
        if job.state == job.State.DONE:
            messages.warning(self.request, "The import had finished before it could be stopped.")
        return redirect(job)

    def _open(self, files: Files, answers: dict[str, str]) -> Source:
        try:
            source, self.account = RememberingAccount.opening(partial(self.open, files), answers, self.whose)
        except TableError as error:
            if not answers:
                raise
            source = self._open(files, {})
            self.options.add_error(None, f"With those answers the file cannot be read. {error} Answer again.")
            return source
        data, last = self.request.POST.copy(), self.account.stored
        if last.date_order and not data.get("date_order"):
            data["date_order"] = last.date_order
            self.options = self.options_form(data)
        if "undo_columns" not in data:
            self.chosen = chosen_columns(data, self.fields, {} if "recalled" in data else last.columns)
        return source

    def _preview_or_start(self, files: Files, source: Source, sealed: str) -> HttpResponse:
        user, plan = self.request.user, None
        context: dict[str, Any] = {"shown": LINES_SHOWN, "form": self.options, "open_count": 0}
        try:
            if self.options.is_valid():
                plan = self.plan(source)
        except ChoiceNeeded as error:
            context |= {"needed": error.option, "need": str(error), "open_count": 1}
        except TableError as error:
            self.options.add_error(None, str(error))
        if plan and self.is_agreed(plan):
            held, choices = self.to_hold(files, plan)
            lesson = self.account.lesson(self.chosen, self.options.cleaned_data.get("date_order"))
            previewed = Previewed(held, choices, plan.fingerprint, lesson)
            return redirect(start_import(self.job_model, user, previewed))
        if plan:
            context |= self.show(plan)
            context["out_of_date"] = self.request.POST.get("apply") not in (None, plan.fingerprint)
        context["open_count"] += len(self.account.unanswered)
        context |= self.file_context(source, plan)
        return self._render("preview", plan=plan, held=sealed or sealing.seal(files, user), **context)

    def file_context(self, source: Source, plan: Any) -> dict[str, Any]:
        account, last, find = self.account, self.account.stored, self.request.POST.get("find", "").strip()
        verdicts = self.verdicts(plan) | grid.row_verdicts(plan.problems) if plan else {}
        otherwise = grid.Verdict("Used" if plan else "Not read yet")
        if is_table := isinstance(source, Spreadsheet):
            grids = [grid.grid_of(source, account, verdicts, otherwise, find)]
        else:
            grids = []
            for _, cells in source.parts:
                used = {at: key.replace("_", " ") for key, at in cells.columns.items()}
                own = Account(used_columns=used)
                grids.append(grid.grid_of(cells.table, own, verdicts, otherwise, find, BUNDLE_ROWS_SHOWN))
        return questions_context(account, {row.key for row in grids[0].rows} if is_table else set()) | {
            "grids": grids,
            "can_correct": is_table,
            "find": find,
            "fields": self.fields,
            "row_kinds": self.row_kinds,
            "chosen": self.chosen,
            "skipped_sheets": account.skipped_sheets,
            "source_is_known": bool(last.pk or "recalled" in self.request.POST),
            "remembers_columns": bool(self.chosen) and self.chosen == last.columns,
            "remembers_date_order": bool(last.date_order),
        }

    def _render(self, page: str, **context: Any) -> HttpResponse:
        return render(self.request, f"imports/{self.area}/{page}.html", {"title": self.title, **context})
