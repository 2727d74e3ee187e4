"""A parent's pages. What they show never depends on what anyone has answered."""

from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _

from screening.audit import log
from screening.consent import opening
from screening.consent.notice import wording_now
from screening.consent.replies import answer_online
from screening.models.consent import ConsentLetter
from screening.web.consent.parents.forms import AnswerForm, BirthDateForm, CodeForm
from screening.web.consent.presenters import notice_html
from screening.web.languages.choosing import speak_to_family
from screening.web.pages.form_page import posted, render_form, showing_refusal


@login_not_required
def type_code(request: Any) -> HttpResponse:
    request.is_for_family = True
    form = CodeForm(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            # A form that was accepted came with this cookie, so it tells one browser from another.
            browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
            address = get_adapter().get_client_ip(request)
            return redirect(
                "parents:question", opening.pass_for_code(form.cleaned_data["code"], address, browser)
            )
    return render_form(request, form, "consent/parents/code.html")


@login_not_required
def question(request: Any, key: str) -> HttpResponse:
    if not (letter := _opened(request, key)):
        return render(request, "consent/parents/ended.html", status=404)
    proof = (request.typed or request.POST).get("proof", "")
    if opening.may_open(letter, proof):
        return _ask(request, key, letter, AnswerForm(posted(request)), proof)
    school = letter.student.school
    if not letter.student.birth_date:
        return render(request, "consent/parents/paper_only.html", {"school": school})
    form = BirthDateForm(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            proof = opening.check_birth_date(letter, form.cleaned_data["born"])
            return _ask(request, key, letter, AnswerForm(), proof)
    return render_form(request, form, "consent/parents/birth_date.html", school=school)


# A repeat adds nothing, and an old page that is sent again after a change of mind must count again.
question.repeatable = True  # type: ignore[attr-defined]


@login_not_required
def thanks(request: HttpRequest, key: str) -> HttpResponse:
    if not (letter := _opened(request, key)):
        return render(request, "consent/parents/ended.html", status=404)
    return render(request, "consent/parents/thanks.html", {"school": letter.student.school, "key": key})


def _opened(request: Any, key: str) -> ConsentLetter | None:
    request.is_for_family = True
    if letter := opening.letter_for(key):
        speak_to_family(request, letter.student.school, letter.student)
    return letter


def _ask(request: HttpRequest, key: str, letter: ConsentLetter, form: AnswerForm, proof: str) -> HttpResponse:
    school = letter.student.school
    wording = wording_now(school)
    if form.is_valid():
        with showing_refusal(form):
            # The notice may have been edited while they were reading it.
            shown = school.wordings.filter(digest=slugify(request.POST.get("wording", ""))).first()
            answer_online(letter, wording=shown or wording, **form.cleaned_data)
            words = wording.answers[form.cleaned_data["answer"]]
            messages.success(request, _("We have saved your answer: “%(answer)s”") % {"answer": words})
            return redirect("parents:thanks", key)
    log.record(None, log.Action.VIEWED, log.Kind.CONSENT_LETTER, [letter.student_id])
    page = {"school": school, "child": letter.student.given_name, "proof": proof, "wording": wording}
    return render_form(request, form, "consent/parents/question.html", notice=notice_html(wording), **page)
