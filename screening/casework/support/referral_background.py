"""The referral's second page, before it is fitted: each heading with all that there is to say."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime

from django.db.models import Min, Q
from django.utils.formats import date_format

from rules.items import Domain
from screening.casework.context import cautions_for
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.rater import Rater
from screening.casework.support.fitting import Entry, Section
from screening.casework.support.referral_table import symptom_count
from screening.casework.support.sharing import readers_of
from screening.models.cases import CaseEvent
from screening.models.event_kinds import Event
from screening.models.full_form import OtherConcern
from screening.models.support import SupportPlan


def comments_on(look: SecondLook) -> dict[str, Entry]:
    """All that a counsellor may pick, under the keys that a referral stores. Notes are never among them."""
    concerns = {
        f"concern {event.pk}": Entry(f"{event.by.name} (concern raised, {_day(look, event.at)}):", event.text)
        for event in reversed(look.file.events)
        if event.kind == CaseEvent.Kind.CONCERN and event.by and event.text
    }
    return concerns | {
        f"request {rater.reply.invitation_id}": Entry(_who(look, rater), rater.comment)
        for rater in look.respondents
        if rater.reply and rater.counts and rater.comment
    }


def background_of(
    look: SecondLook, without_column: Sequence[Rater], picked: Collection[str]
) -> list[Section]:
    file, forms = look.file, [(each, each.form) for each in look.raters if each.form]
    cautions = cautions_for(file, look.replies)
    sections = {
        "Further ratings": [Entry(_who(look, each), _in_brief(each)) for each in without_column],
        "Earlier ratings": [
            Entry(_who(look, each), f"{_in_brief(each)} Not counted, in favour of later answers.")
            for each in look.respondents
            if each.is_replaced
        ],
        "How given": [Entry(f"{each.name}:", each.how_given) for each in look.raters if each.how_given],
        "Strengths": [Entry(f"{rater.name}:", form.strengths) for rater, form in forms if form.strengths],
        "Other concerns": list(_other_concerns(look.raters)),
        "Comments": [comment for key, comment in comments_on(look).items() if key in picked],
        "Outside scores": [
            Entry(
                f"{each.name} ({', '.join(filter(None, (each.completed_by, date_format(each.dated))))}):",
                each.score,
            )
            for each in file.outside_scores
        ],
        "Assessments": [
            Entry("", f"{each.in_words}. {each.other_findings_in_words}") for each in file.outcomes
        ],
        "Other explanations": [
            Entry(f"{verdict}:", f"{', '.join(names).lower()}.") for verdict, names in look.explanations
        ],
        "Bear in mind": [Entry(f"{each.heading}.", each.why) for each in cautions],
        "Support tried": list(_plans(look)) or [Entry("", "No support plan is recorded.")],
    }
    return [(heading, entries) for heading, entries in sections.items() if entries]


def _day(look: SecondLook, moment: datetime) -> str:
    return date_format(moment.astimezone(look.school.zone).date())


def _who(look: SecondLook, rater: Rater) -> str:
    return f"{rater.name} ({rater.role}, {date_format(rater.answered_on(look.school.zone))}):"


def _in_brief(rater: Rater) -> str:
    counts = [f"{domain.lower()} {count}" for domain in Domain if (count := symptom_count(rater, domain))]
    return f"{', '.join(counts)}." if counts else "answered only about impact."


def _other_concerns(raters: Sequence[Rater]) -> Iterator[Entry]:
    """Concerns that the same people raise share a line."""
    by_raters: dict[str, list[str]] = {}
    for concern in OtherConcern:
        if names := dict.fromkeys(
            each.name for each in raters if each.form and concern in each.form.concerns
        ):
            by_raters.setdefault(", ".join(names), []).append(concern.label)
    for who, concerns in by_raters.items():
        yield Entry(f"{', '.join(concerns).capitalize()}:", f"raised by {who}.")
    if not by_raters and any(each.form for each in raters):
        yield Entry("", f"None raised about any of these: {', '.join(OtherConcern.labels).lower()}.")


def _plans(look: SecondLook) -> Iterator[Entry]:
    """Of all the student's cases, the latest first."""
    sharings = Q(case__events__what__in=[Event.PLAN_SHARED, Event.PLAN_PART_SHARED, Event.PLAN_HANDED_OVER])
    plans = SupportPlan.objects.filter(case__student=look.file.student).select_related("case")
    for plan in plans.annotate(first_shared=Min("case__events__at", filter=sharings)).order_by(
        "-saved_at", "-pk"
    ):
        saved = _day(look, plan.saved_at)
        lead = f"Plan of {saved}."
        if plan.first_shared and (first := _day(look, plan.first_shared)) != saved:
            lead = f"Plan of {first}, last saved on {saved}."
        if plan.shared and readers_of(plan.case).reached:
            standing = "Teachers see it now."
        elif plan.ended_on and plan.first_shared:
            standing = f"It ended on {date_format(plan.ended_on)}."
        elif plan.first_shared:
            standing = "Teachers no longer see it."
        else:
            standing = "There is no record that teachers saw it."
        latest = plan.versions.last()
        aims = [f"Aim: {plan.aims}"] if plan.aims else []
        aims += map(
            "Goal: {wording} (baseline {baseline}, target {target}, out of 10)".format_map,
            latest.goals if latest else (),
        )
        yield Entry(lead, "\n".join([standing, *(f"• {step}" for step in plan.steps), *aims]))
