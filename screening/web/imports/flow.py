"""The upload form, then a preview as often as wanted, then the page of the job that applies it."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from screening.imports.rosters import sealing
from screening.imports.rosters.jobs import Previewed, start_import
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.columns import Chosen, Field
from screening.imports.rosters.reading.sources import Files
from screening.jobs import running
from screening.models.rosters import ImportJob
from screening.web.access.roles import StaffRequest
from screening.web.imports.forms import ColumnsForm, OptionsForm, UploadForm, chosen_columns, prefixed
from screening.web.pages.form_page import posted
from spreadsheets import Account, Spreadsheet, TableError

ANSWER = "answer:"
LINES_SHOWN = 300
JOBS_SHOWN = 3


class ImportPage(ABC):
    title: ClassVar[str]
    # The URL namespace, and the folder that holds upload.html, preview.html and job.html.
    area: ClassVar[str]
    fields: ClassVar[tuple[Field, ...]]
    job_model: ClassVar[type[ImportJob]]

    def __init__(self, request: StaffRequest) -> None:
        self.request = request
        self.chosen: Chosen = chosen_columns(request.POST, self.fields)
        self.has_header = {"header": True, "data": False}.get(request.POST.get("first_row", ""))
        self.account = Account(prefixed(request.POST, ANSWER))
        self.options = self.options_form(posted(request))
        self.own_jobs = self.job_model._default_manager.filter(by=request.user)

    @abstractmethod
    def options_form(self, data: Any) -> OptionsForm: ...

    @abstractmethod
    def open(self, files: Files) -> Spreadsheet | Bundle: ...

    @abstractmethod
    def columns(self, table: Spreadsheet) -> dict[str, int]: ...

    @abstractmethod
    def plan(self, source: Any) -> Any: ...

    @abstractmethod
    def show(self, plan: Any) -> dict[str, Any]:
        """The preview's context. Logs the students whom it names."""

    def choices(self) -> dict[str, Any]:
        return {"columns": self.chosen, **self.options.cleaned_data}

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
                source = self.open(files)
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

    def _preview_or_start(self, files: Files, source: Spreadsheet | Bundle, sealed: str) -> HttpResponse:
        user, plan = self.request.user, None
        context: dict[str, Any] = {"shown": LINES_SHOWN, "form": self.options}
        try:
            if self.options.is_valid():
                plan = self.plan(source)
        except ChoiceNeeded as error:
            self.options.add_error(error.option if error.option in self.options.fields else None, str(error))
            context["needs_columns"] = error.option == "columns"
        except TableError as error:
            self.options.add_error(None, str(error))
        if plan and self.is_agreed(plan):
            choices = self.choices() | ({"answers": self.account.answers} if self.account.answers else {})
            previewed = Previewed(files, self.has_header, choices, plan.fingerprint)
            return redirect(start_import(self.job_model, user, previewed))
        if plan:
            context |= self.show(plan)
            context["out_of_date"] = self.request.POST.get("apply") not in (None, plan.fingerprint)
        if isinstance(source, Spreadsheet):
            used = self.columns(source)
            context["columns"] = ColumnsForm(source, self.fields, used)
            context["unused"] = [
                name for column, name in enumerate(source.header) if name and column not in used.values()
            ]
        context["open_questions"] = self.account.unanswered
        context["asked"] = [(each, self.account.answer_to(each)) for each in self.account.asked.values()]
        return self._render("preview", plan=plan, held=sealed or sealing.seal(files, user), **context)

    def _render(self, page: str, **context: Any) -> HttpResponse:
        return render(self.request, f"imports/{self.area}/{page}.html", {"title": self.title, **context})
