"""Running imports in tests, directly and through their pages."""

import datetime as dt
import io
import re
import zipfile
from pathlib import Path

import lxml.html
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection

from screening.imports.rosters.importing import RosterImport
from screening.imports.rosters.planning.matching import Replies
from screening.imports.rosters.progress import finish
from screening.imports.rosters.reading.roster import Options
from screening.imports.rosters.reading.sources import open_source
from screening.jobs import running
from screening.models.jobs import job_models

CASES = Path(__file__).parents[1] / "imports" / "cases"
TODAY = dt.date(2026, 10, 1)


def job(content, replies=None, **options):
    """`content` is one table's text, or a bundle's by file name."""
    files = content if isinstance(content, dict) else {"list.csv": content}
    source = open_source({name: text.encode() for name, text in files.items()})
    return RosterImport(source, Options(TODAY, **options), replies or Replies())


def apply(content, replies=None, **options):
    return finish(job(content, replies, **options).apply(None, lambda plan: True))


def command(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def exported():
    return command("export_roster").splitlines()[1:]


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


def everything_stored():
    return repr([list(model.objects.values_list()) for model in apps.get_models()])


def held_uploads():
    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM cache WHERE cache_key LIKE %s", ["%:held:%"])
        return [value for (value,) in cursor.fetchall()]


def run_waiting_jobs():
    for model in job_models():
        for waiting in model.objects.filter(state="waiting"):
            running.run(type(waiting), waiting.pk)


class ImportPage:
    """Posts as a browser would, carrying the held upload from one step to the next."""

    def __init__(self, client, address):
        self.client, self.address, self.html = client, address, ""

    def upload(self, content, **fields):
        data = content.encode() if isinstance(content, str) else content
        return self.post(upload=SimpleUploadedFile("upload.csv", data), **fields)

    def post(self, **fields):
        response = self.client.post(self.address, fields, follow=True)
        assert response.status_code == 200
        self.shown_at = response.request["PATH_INFO"]
        self.html = response.getvalue().decode()
        return self.html

    def value(self, name):
        return re.search(rf'name="{name}" value="([^"]*)"', self.html)[1]

    def update(self, **fields):
        return self.post(held=self.value("held"), **fields)

    def start(self, **fields):
        return self.update(apply=self.value("apply"), **fields)

    def apply(self, **fields):
        self.start(**fields)
        return self.html if self.shown_at == self.address else self.after_the_worker()

    @property
    def form(self):
        return lxml.html.fromstring(self.html).find_class("import-preview")[0]

    @property
    def open_questions(self):
        names = self.form.xpath("section[contains(@class, 'import-open')]//input/@name")
        return [name.removeprefix("answer:") for name in dict.fromkeys(names)]

    @property
    def grid(self):
        """By row number: what it was taken for."""
        rows = self.form.xpath(".//tr[starts-with(@class, 'row-')]")
        return {int(row[0].text): row[1].xpath("(.//option | span)/text()")[0] for row in rows}

    @property
    def columns(self):
        return self.form.xpath(".//thead//select/option/text()")

    def change(self, fields=(), **answers):
        """Sends everything that the preview holds, with these fields and answers."""
        changes = {f"answer:{key}": answer for key, answer in answers.items()} | dict(fields)
        # lxml would send "on" for a radio button whose value is empty.
        checked = {each.name: each.get("value") for each in self.form.xpath(".//input[@checked]")}
        return self.post(**dict(self.form.form_values()) | checked | changes)

    def press_import(self):
        self.change({"apply": self.value("apply")})
        return self.html if self.shown_at == self.address else self.after_the_worker()

    def after_the_worker(self):
        run_waiting_jobs()
        self.html = self.client.get(self.shown_at).text
        return self.html
