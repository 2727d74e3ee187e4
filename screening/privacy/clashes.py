"""Settling, before a merge, the things of which a student may have only one."""

from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone

from rules.ruleset import Level
from screening.models.accounts import User
from screening.models.cases import OPEN, Case, CaseEvent, OtherFinding, Outcome
from screening.models.checklists import Checklist
from screening.models.event_kinds import Event
from screening.models.full_form import FormDraft
from screening.models.places import Place
from screening.models.schools import Student
from screening.models.second_look import UNANSWERED, RaterInvitation
from screening.models.support import SupportPlan
from screening.privacy.tables import links_to, move_rows
from screening.schools.parent_addresses import join_addresses

_FURTHEST_FIRST = [Case.State.REFERRED, Case.State.MONITORING, Case.State.GATHERING, Case.State.NEW]


def settle(by: User, kept: Student, other: Student) -> None:
    """The caller has locked both students."""
    _join_enrolments(kept, other)
    _join_findings(kept, other)
    join_addresses(kept, other)
    rows = {(each.window_id, each.school_class_id): each for each in kept.checklists.all()}
    for checklist in other.checklists.exclude(window=None).exclude(school_class=None):
        if twin := rows.get((checklist.window_id, checklist.school_class_id)):
            _join_checklists(*sorted([checklist, twin], key=_weight, reverse=True))
    open_cases = list(Case.objects.filter(OPEN, student__in=[kept, other]).order_by("-touched", "pk"))
    if len(open_cases) == 2:
        _join_cases(by, *sorted(open_cases, key=lambda each: _FURTHEST_FIRST.index(Case.State(each.state))))
    _keep_one_plan_shared(by, kept, other)


def _keep_one_plan_shared(by: User, kept: Student, other: Student) -> None:
    """Teachers are shown one plan for a student: the open case's, or else the one saved last."""
    shared = SupportPlan.objects.filter(case__student__in=[kept, other], shared=True).select_related("case")
    for plan in sorted(shared, key=lambda each: (each.case.is_open, each.saved_at))[:-1]:
        plan.end(kept.school.today())
        CaseEvent.of(Event.PLAN_REPLACED, case=plan.case, by=by).save()


def _join_enrolments(kept: Student, other: Student) -> None:
    for enrolment in kept.enrolments.unended():
        if twin := other.enrolments.unended().filter(school_class=enrolment.school_class_id).first():
            # An unknown start is one from before the roster was imported, so it is the earlier.
            known = enrolment.started_on and twin.started_on
            enrolment.started_on = known and min(filter(None, [enrolment.started_on, twin.started_on]))
            enrolment.ends_on = enrolment.ends_on and twin.ends_on and max(enrolment.ends_on, twin.ends_on)
            enrolment.roster_id = enrolment.roster_id or twin.roster_id
            enrolment.save()
            twin.delete()


def _join_findings(kept: Student, other: Student) -> None:
    """Either record of one assessment may be the one that holds, so both get all that was found."""
    both = Outcome.objects.filter(student__in=[kept, other])
    for outcome in both.filter(other_findings__isnull=False):
        twins = both.filter(dated=outcome.dated, confirmed=outcome.confirmed, source=outcome.source)
        found = [each for twin in twins for each in twin.other_findings or ()]
        twins.update(other_findings=OtherFinding.in_order(found))


def _weight(checklist: Checklist) -> tuple[object, ...]:
    """A flag is never given up, nor finished answers for unfinished ones. Otherwise the later stands."""
    before_correction = checklist.revisions.filter(version=checklist.corrected_from or 0).first()
    level = (before_correction or checklist).level
    return level == Level.REVIEW, bool(level), checklist.saved_at


def _join_checklists(current: Checklist, earlier: Checklist) -> None:
    """Every version of `earlier` becomes an earlier version of `current`."""
    versions = current.version + earlier.version
    # In two steps, because no two revisions may share a number even in passing.
    current.revisions.update(version=F("version") + versions)
    current.revisions.update(version=F("version") - current.version)
    Place.objects.filter(checklist=earlier).delete()
    for link in links_to(Checklist):
        move_rows(link, earlier, current)
    earlier.delete()
    Checklist.objects.filter(pk=current.pk).update(
        version=versions, corrected_from=F("corrected_from") + earlier.version
    )


def _end_repeated_requests(by: User, lead: Case, second: Case) -> None:
    """A case books one re-rating, and puts the same questions to a teacher once."""
    for each in second.invitations.filter(UNANSWERED).exclude(teacher=None):
        alike = lead.invitations.filter(UNANSWERED, kind=each.kind, school=each.school_id)
        is_re_rating = each.kind == RaterInvitation.Kind.RE_RATING
        same = alike.filter(teacher=each.teacher_id, asks_full_form=each.asks_full_form)
        if (alike if is_re_rating else same).exists():
            if twin := same.first():
                _join_drafts(twin, each)
            each.revoked_at = timezone.now()
            each.save(update_fields=["revoked_at"])
            parameters = {"rater": each.asked_of, "day": str(each.opens_on)}
            what = Event.CANCELLED_AT_MERGE if is_re_rating else Event.REVOKED_AT_MERGE
            CaseEvent.of(what, parameters, case=lead, by=by).save()


def _join_drafts(kept: RaterInvitation, ending: RaterInvitation) -> None:
    """Both ask one teacher the same questions. Where they began both, the later answer stands."""
    drafts = list(FormDraft.objects.filter(invitation__in=[kept, ending]).order_by("saved_at"))
    if len(drafts) == 2:
        earlier, later = drafts
        later.unsent = earlier.unsent | {name: said for name, said in later.unsent.items() if any(said)}
        later.save()
        earlier.delete()
    ending.drafts.update(invitation=kept)


def _join_cases(by: User, lead: Case, second: Case) -> None:
    """The lead takes the other's history. A plan or letter that both have stays on the one that closes."""
    _end_repeated_requests(by, lead, second)
    second.agenda_items.filter(meeting__in=lead.agenda_items.values("meeting")).delete()
    for link in links_to(Case):
        with suppress(IntegrityError), transaction.atomic():
            move_rows(link, second, lead)
    CaseEvent.of(Event.MERGED, {"number": second.pk}, case=lead, checklist=second.checklist, by=by).save()
    if not lead.checklist or (second.is_flagged and not lead.is_flagged):
        lead.checklist, lead.flag_removed = second.checklist, second.flag_removed
    lead.owner_id = lead.owner_id or second.owner_id
    higher = min(lead, second, key=lambda case: (case.priority, not case.priority_set))
    lead.priority, lead.priority_set = higher.priority, higher.priority_set
    lead.due_on = min(lead.due_on, second.due_on)
    lead.explanations = second.explanations | lead.explanations
    lead.touched = lead.has_news = True
    lead.version += 1
    lead.save()

    CaseEvent.of(Event.MERGED_AWAY, {"number": lead.pk}, case=second, by=by).save()
    second.state, second.closed_at, second.has_news = Case.State.CLOSED, timezone.now(), False
    # A later correction to that checklist must find the case that is open.
    second.checklist = None
    second.version += 1
    second.save()
