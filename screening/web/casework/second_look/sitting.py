"""What the pages of teachers and parents share: the right questions, and a draft of the full form."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext

from screening.casework.second_look import answering, drafts
from screening.casework.second_look.finishing import finishable, lately_used_links, proof_of_opening
from screening.casework.second_look.invitations import answerable
from screening.models.giving import Giving
from screening.models.second_look import RaterInvitation
from screening.refusal import Refused
from screening.schools.ages import age_on
from screening.web.access.resend import from_script
from screening.web.casework.second_look.draft_keys import earlier_key_in, key_in, new_key
from screening.web.casework.second_look.forms import ReplyForm
from screening.web.casework.second_look.full_form import FullReplyForm
from screening.web.pages.form_page import posted


def sent_from_page(request: HttpRequest, asked: RaterInvitation) -> bool:
    proof = proof_of_opening(asked)
    return any(constant_time_compare(each, proof) for each in request.POST.getlist("opened"))


class Sitting:
    """One request to a rater's page."""

    def __init__(self, request: HttpRequest, asked: RaterInvitation) -> None:
        self.request, self.asked = request, asked
        self.at_home = asked.kind == RaterInvitation.Kind.PARENT
        self.holder = key_in(request) if self.at_home else ""
        self.is_about_draft = asked.asks_full_form and bool({"save", "discard"} & request.POST.keys())
        self.not_saved = ""

    @cached_property
    def form(self) -> FullReplyForm | ReplyForm:
        """Made once the reader's language is known."""
        student, data = self.asked.case.student, None if self.is_about_draft else posted(self.request)
        age = age_on(student.birth_date, student.school.today()) if student.birth_date else None
        if self.asked.asks_full_form:
            return FullReplyForm(data, self.at_home, age)
        return ReplyForm(data, self.asked.kind, age=age)

    def is_open(self) -> bool:
        questions = finishable() if self._had_begun() else answerable()
        return questions.filter(pk=self.asked.pk).exists()

    def _had_begun(self) -> bool:
        return sent_from_page(self.request, self.asked) or drafts.held_by(self.asked, self.holder).exists()

    def send(self) -> answering.Impact | None:
        """None if the form has a gap, or the questions are no longer open."""
        if self.form.is_valid():
            with suppress(Refused), transaction.atomic():
                impact, ratings = self.form.reply
                answering.answer(self.asked, impact, ratings, Giving.on_screen(), self._had_begun())
                drafts.held_by(self.asked, self.holder).delete()
                return impact
        return None

    def keep_draft(self) -> HttpResponse | None:
        """For any post that sent no reply, so a form with a gap is kept too. None means: show the page."""
        if self.request.method != "POST" or not isinstance(self.form, FullReplyForm):
            return None
        if "discard" in self.request.POST:
            drafts.held_by(self.asked, self.holder).delete()
            return redirect(self.request.path)
        is_script = from_script(self.request)
        entered = self.form.entered(self.request.POST, whole_page=not is_script)
        try:
            if self.at_home and not self.holder:
                raise Refused(gettext("Saving for later needs cookies. You can still send your answers now."))
            drafts.save(self.asked, self.holder, entered)
        except Refused as refusal:
            self.not_saved = str(refusal)
            self.form.start_from(entered)
            return JsonResponse({"error": self.not_saved}, status=409) if is_script else None
        if not self.is_about_draft:
            return None
        return HttpResponse(status=204) if is_script else redirect(self.request.path)

    def context(self) -> dict[str, Any]:
        draft = None
        if isinstance(self.form, FullReplyForm) and self.request.method != "POST":
            draft = drafts.held_by(self.asked, self.holder).first()
            self.form.start_from(draft.unsent if draft else {})
        return {
            "form": self.form,
            "opened": proof_of_opening(self.asked),
            "is_full_form": self.asked.asks_full_form,
            "is_re_rating": self.asked.kind == RaterInvitation.Kind.RE_RATING,
            "has_draft": draft is not None,
            "not_saved": self.not_saved if self.is_about_draft else "",
        }

    def take_up_draft(self) -> None:
        """Gives a parent a key, and any answers that they could not send through a link already used."""
        earlier = earlier_key_in(self.request)
        # With the earlier key, the draft still opens if this response and its cookie are lost.
        self.holder = self.holder or earlier or new_key()
        if earlier:
            drafts.bring_from_used_link(self.asked, self.holder, earlier)

    def keep_for_next_link(self) -> bool:
        """Whether this parent had begun before someone else used the link, and their answers are kept."""
        if not (self.holder and isinstance(self.form, FullReplyForm) and self._had_begun()):
            return False
        if self.request.method != "POST":
            return lately_used_links().filter(pk=self.asked.pk).exists()
        if "discard" in self.request.POST:
            drafts.held_by(self.asked, self.holder).delete()
            return False
        entered = self.form.entered(self.request.POST, whole_page=not from_script(self.request))
        try:
            drafts.keep_for_next_link(self.asked, self.holder, entered)
        except Refused:
            return False
        return True
