"""A teacher's short requests on one page. Finished ones are sent, and half-finished ones kept as drafts."""

import re
from contextlib import suppress

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from screening.audit import log
from screening.casework.second_look import answering, drafts
from screening.casework.second_look.finishing import proof_of_opening
from screening.casework.second_look.invitations import addressed_to, answerable
from screening.models.full_form import FormDraft
from screening.models.giving import Giving
from screening.models.second_look import RaterInvitation
from screening.refusal import Refused
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.kept import keep, kept
from screening.web.casework.second_look.forms import ReplyForm
from screening.web.casework.second_look.inbox import waiting_for
from screening.web.casework.second_look.sitting import sent_from_page
from screening.web.pages.places import with_query

MOST_ON_A_PAGE = 30
_SHORT = RaterInvitation.Kind.IMPACT
Entered = dict[str, list[str]]


@role_required(Role.TEACHER)
def all_questions(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        return redirect(with_query(request.path, sent=keep(request.user, "sent", _send(request))))
    waiting = waiting_for(request.user)
    short = [each for each in waiting if each.kind == _SHORT]
    shown, long = short[:MOST_ON_A_PAGE], [each for each in waiting if each.kind != _SHORT]
    unsent = dict(FormDraft.objects.filter(invitation__in=shown).values_list("invitation", "unsent"))
    sent_ids, too_late = kept(request.user, "sent", request.GET) or ([], 0)
    sent = _asked_of(request).filter(pk__in=sent_ids).order_by("case__student__family_name", "pk")
    named = {each.case.student_id for each in (*shown, *long, *sent)}
    log.record(request.user, log.Action.VIEWED, log.Kind.SECOND_LOOK_QUESTIONS, named)
    context = {
        "short": [(each, _form(each, unsent.get(each.pk)), proof_of_opening(each)) for each in shown],
        "unfinished": [each for each in shown if each.pk in unsent],
        "more": len(short) - len(shown),
        "long": long,
        "sent": sent,
        "too_late": too_late,
        "nothing_entered": "sent" in request.GET and not (sent_ids or too_late or unsent),
    }
    return render(request, "casework/second_look/all_questions.html", context)


def _asked_of(request: StaffRequest) -> QuerySet[RaterInvitation]:
    theirs = RaterInvitation.objects.filter(addressed_to(request.user), kind=_SHORT)
    return theirs.select_related("case__student")


def _send(request: StaffRequest) -> tuple[list[int], int]:
    """Returns the invitations that were answered, and how many had ended before the answers came."""
    by_invitation: dict[str, Entered] = {}
    for key, values in request.POST.lists():
        if found := re.fullmatch(r"s([0-9]{1,18})-(\w+)", key):
            by_invitation.setdefault(found[1], {})[found[2]] = [values[-1].replace("\0", "")]
    begun = {int(pk): entered for pk, entered in by_invitation.items() if any(map(any, entered.values()))}
    sent, too_late = [], len(begun)
    for asked in _asked_of(request).filter(pk__in=begun).order_by("pk"):
        form = _form(asked, begun[asked.pk])
        with suppress(Refused):
            if form.is_valid():
                answering.answer(asked, *form.reply, Giving.on_screen(), sent_from_page(request, asked))
                sent.append(asked.pk)
            elif not answerable().filter(pk=asked.pk).exists():
                # This page would never show the draft again.
                continue
            else:
                drafts.save(
                    asked, "", {name: text for name, text in begun[asked.pk].items() if name in form.fields}
                )
            too_late -= 1
    return sent, too_late


def _form(asked: RaterInvitation, entered: Entered | None) -> ReplyForm:
    prefix = f"s{asked.pk}"
    # The form looks for `not_known` under its plain name.
    data = {
        f"{start}{name}": values[-1]
        for name, values in (entered or {}).items()
        for start in ("", f"{prefix}-")
    }
    form = ReplyForm(data or None, asked.kind)
    form.prefix = prefix
    return form
