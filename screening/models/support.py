from datetime import date
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_noop

from screening.models.cases import Case
from screening.models.schools import SchoolClass
from screening.models.verdicts import Judged


class CaseDocument(models.Model):
    """Text that counsellors edit. `version` keeps one of them from overwriting another."""

    text = models.TextField()
    version = models.PositiveIntegerField(default=0)
    saved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Rhythm(models.TextChoices):
    WEEKLY = "weekly", gettext_noop("Once a week")
    DAILY = "daily", gettext_noop("Every school day")


def steps_in(text: str) -> list[str]:
    """The text's lines, without any bullets that were typed."""
    return [step for line in text.splitlines() if (step := line.lstrip(" -*•").rstrip())]


class SupportPlan(CaseDocument, Judged):
    """The one part of a case that the student's teachers see. What it said before is in its `versions`."""

    case = models.OneToOneField(Case, models.CASCADE, related_name="plan")
    # Only in a plan from an earlier release, until it is given goals.
    aims = models.TextField(blank=True)
    rhythm = models.CharField("goals rated", max_length=6, choices=Rhythm, default=Rhythm.WEEKLY)
    # Never true once it has ended.
    shared = models.BooleanField(default=True)
    # The student's classes when it was shared or last handed over. Other teachers do not see it.
    classes = models.ManyToManyField(SchoolClass, related_name="+")
    # Later classes that a counsellor chose not to hand it over to.
    kept_from = models.ManyToManyField(SchoolClass, related_name="+")
    ended_on = models.DateField(null=True)

    @property
    def steps(self) -> list[str]:
        return steps_in(self.text)

    def end(self, today: date) -> None:
        self.shared, self.ended_on = False, today
        self.version += 1
        self.save()
        self.goals.filter(ended_on=None).update(ended_on=today)


class Letter(CaseDocument):
    case = models.OneToOneField(Case, models.CASCADE, related_name="letter")
    # Of its heading, and of the draft that it began as.
    language = models.CharField(max_length=10, default="en-gb", db_default="en-gb")


class Referral(CaseDocument):
    """The counsellor's own words on the referral summary."""

    case = models.OneToOneField(Case, models.CASCADE, related_name="referral")
    # Those that the counsellor picked, such as "request 12" or "concern 7".
    comments = models.JSONField("comments included", default=list)


class Disclosure(models.Model):
    """To whom a referral summary was given. Rows are added and never changed."""

    class Basis(models.TextChoices):
        WRITTEN_CONSENT = "written_consent", gettext_noop("A parent agreed in writing")
        SPOKEN_CONSENT = "spoken_consent", gettext_noop("A parent agreed in conversation")
        TO_PARENT = "to_parent", gettext_noop("It was given to a parent to pass on")
        OTHER = "other", gettext_noop("Another basis, explained under purpose")

    case = models.ForeignKey(Case, models.CASCADE, related_name="disclosures")
    recipient = models.CharField(max_length=200)
    purpose = models.CharField(max_length=200)
    basis = models.CharField(max_length=20, choices=Basis)
    dated = models.DateField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)
    # The summary as it stood when this was recorded. None where that was before copies were kept.
    copy = models.JSONField(null=True)

    @property
    def summary(self) -> dict[str, Any]:
        """The copy in today's shape. Every word of one from the one-page layout finds a place."""
        if "sections" in (copy := self.copy):
            return copy
        raters = copy["table"]["raters"]
        ticked: tuple[str, list[str], list[Any]] = (
            "Items ticked, of 13",
            [each["ticked"] for each in raters],
            [],
        )
        sections = [(heading, [("", " ".join(sentences))]) for heading, sentences in copy["background"]]
        if left_out := copy["raters_left_out"]:
            sections.append(("Further ratings", [("", f"Sets of answers left out for space: {left_out}.")]))
        table = {
            "raters": raters,
            "sections": [ticked, *((heading, [], rows) for heading, rows in copy["table"]["sections"])],
        }
        return copy | {"table": table, "sections": sections}

    @property
    def copy_in_words(self) -> str:
        copy = self.summary
        lines = [copy.get("letterhead", {}).get(part) for part in ("name", "address", "phone")]
        lines.append(f"Referral summary, {copy['dated']}")
        lines += [copy.get(part) for part in ("student", "details", "author", "origin", "reason")]
        lines += ["{question}: {status}. {because}".format_map(each) for each in copy["findings"]]
        for column, rater in enumerate(copy["table"]["raters"]):
            lines.append("{name} ({role}, {dated}).".format_map(rater))
            for heading, counts, rows in copy["table"]["sections"]:
                if counts and counts[column]:
                    lines.append(f"  {heading}: {counts[column]}.")
                if said := [
                    f"{question}: {answers[column].lower()}" for question, answers in rows if answers[column]
                ]:
                    lines.append(f"  {heading}. {'; '.join(said)}.")
        lines.append(copy.get("key"))
        for heading, entries in copy["sections"]:
            lines += [f"{heading}:", *(f"  {lead}{text}" for lead, text in entries)]
        for goal in (copy.get("progress") or {}).get("goals", ()):
            lines.append("Goal: {wording} (from {baseline} to {target}). {sentence}".format_map(goal))
            for week, cells, change in goal["rows"]:
                given = (f"{name}: {cell}." for name, cell in zip(goal["columns"], cells, strict=True))
                lines.append(f"  Week of {week}. {' '.join(given)} {change}".rstrip())
        return "\n".join(filter(None, [*lines, copy["limits"]]))
