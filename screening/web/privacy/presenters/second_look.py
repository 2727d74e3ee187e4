"""What teachers and parents were asked, with their full forms side by side."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from rules.full_form import FULL_ITEMS, SCALE
from screening.models.full_form import FormDraft, FullForm, OtherConcern
from screening.models.second_look import ParentLink, RaterInvitation, Reply
from screening.privacy.record import Record
from screening.web.privacy.presenters.blocks import (
    Block,
    Entry,
    Fact,
    Grid,
    facts_of,
    flags_of,
    giving_of,
    in_words,
    joined,
    pagefuls,
)
from screening.web.privacy.presenters.checklists import set_aside


def questions(record: Record) -> Iterator[Block]:
    forms = []
    for asked in record.rows(RaterInvitation):
        rater = joined(asked.teacher, asked.parent_label) or _("A parent or carer")
        facts = _request(record, asked)
        if reply := record.first(Reply, invitation_id=asked.pk):
            mistaken = set_aside(record, reply_id=reply.pk)
            facts = [*mistaken, *facts, *_reply(reply)]
            if form := record.first(FullForm, reply_id=reply.pk):
                facts += facts_of(form, strengths=_("Strengths"))
                forms.append((joined(rater, reply.answered_at, *dict(mistaken), by="\n"), form))
        yield Entry(f"{rater} · {_(asked.asked_for)}", facts)
    used = {asked.link_id for asked in record.rows(RaterInvitation)}
    for link in record.rows(ParentLink):
        if link.pk not in used:
            yield Entry(_("A link for a parent"), _link(link))
    for some in pagefuls(forms):
        yield _side_by_side(some)


def _request(record: Record, asked: RaterInvitation) -> list[Fact]:
    link = record.first(ParentLink, pk=asked.link_id)
    facts = [
        (_("Asked by"), joined(asked.asked_by, asked.asked_at)),
        (
            _("Start"),
            "" if in_words(asked.opens_on) == in_words(asked.asked_at) else in_words(asked.opens_on),
        ),
        *facts_of(asked, subject=_("Class or subject"), revoked_at=_("Cancelled")),
        *(_link(link) if link else []),
        (
            _("Saved, not sent yet"),
            joined(*(draft.saved_at for draft in record.rows(FormDraft, invitation_id=asked.pk))),
        ),
    ]
    # Cancelling a request cancels its link too.
    return list(dict.fromkeys(facts))


def _link(link: ParentLink) -> list[Fact]:
    return facts_of(link, expires_at=_("Last day of the link"), revoked_at=_("Cancelled"))


def _impact(row: Reply | FullForm) -> list[Fact]:
    return facts_of(
        row,
        learning=_("Gets in the way of learning"),
        friendships=_("Gets in the way of friendships"),
        daily_life=_("Gets in the way in class or at home"),
    )


def _reply(reply: Reply) -> list[Fact]:
    return [
        *facts_of(reply, answered_at=_("Answered on")),
        *giving_of(reply),
        *flags_of(reply, not_known=_("Not known well enough yet")),
        *_impact(reply),
        *facts_of(
            reply,
            six_months=_("For six months or more"),
            known_six_weeks=_("Has known the child for six weeks"),
            comment=_("Comment"),
        ),
    ]


def _form(form: FullForm) -> list[Fact]:
    concerns = joined(*(_(each.label) for each in OtherConcern if each in form.concerns))
    return [
        *((_(item.wording), _(SCALE[form.ratings[item.key]])) for item in FULL_ITEMS),
        *_impact(form),
        *facts_of(
            form, duration=_("For how long"), onset=_("Age when it began"), medication=_("On medication")
        ),
        (_("Other concerns"), concerns or _("None")),
    ]


def _side_by_side(forms: Sequence[tuple[str, FullForm]]) -> Grid:
    lines = zip(*(_form(form) for _rater, form in forms), strict=True)
    return Grid(
        _("Answers on the full form"),
        [_("Question"), *(rater for rater, _form in forms)],
        [[line[0][0], *(answer for _question, answer in line)] for line in lines],
    )
