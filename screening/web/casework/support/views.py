"""Writing and printing a letter to parents and a referral summary."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from screening.audit import log
from screening.casework.case_file import CaseFile
from screening.casework.second_look.comparison import SecondLook
from screening.casework.support import documents, drafts
from screening.casework.support.referral_background import comments_on
from screening.casework.support.referral_summary import summary_of, version_of
from screening.languages import language_of, written_in
from screening.models.support import Letter, Referral
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.casework.case_pages import (
    case_address,
    case_context,
    case_route,
    counselled_case,
    render_case_form,
)
from screening.web.casework.support.forms import DisclosureForm, LetterForm, ReferralForm
from screening.web.languages.choosing import sheet_language_context
from screening.web.pages.form_page import posted, showing_refusal


@role_required(Role.COUNSELLOR)
def edit_letter(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    letter = getattr(case, "letter", None) or Letter(language=language_of(case.student))
    sheet = sheet_language_context(request, letter.language)
    if is_draft := not letter.pk or "language" in request.GET:
        with written_in(sheet["sheet_language"]):
            letter.text, letter.language = drafts.letter(case, request.user), sheet["sheet_language"]
    form = LetterForm(posted(request), initial=model_to_dict(letter))
    if form.is_valid():
        with showing_refusal(form):
            documents.save_letter(request.user, case, **form.cleaned_data)
            messages.success(request, "Letter saved.")
            return redirect(case_route("support:letter", request, case))
    form.fields["text"].widget.attrs["lang"] = letter.language
    page = {
        "title": "Letter to parents",
        "intro": "The draft names no condition. Change anything.",
        "submit": "Save letter",
        "in_english": is_draft and sheet["sheet_is_translated"] and drafts.letter(case, request.user),
    }
    return render_case_form(request, case, form, "casework/support/edit_letter.html", **page, **sheet)


@role_required(Role.COUNSELLOR)
def letter(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    if not hasattr(case, "letter"):
        return redirect(case_route("support:edit_letter", request, case))
    log.record(request.user, log.Action.VIEWED, log.Kind.LETTER, [case.student_id])
    return render(request, "casework/support/letter.html", case_context(request, case))


@role_required(Role.COUNSELLOR)
def edit_referral(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    referral = getattr(case, "referral", None) or Referral(text=drafts.referral(case))
    form = ReferralForm(
        posted(request), comments_on(SecondLook(CaseFile(case))), initial=model_to_dict(referral)
    )
    if form.is_valid():
        with showing_refusal(form):
            documents.save_referral(request.user, case, **form.cleaned_data)
            messages.success(request, "Referral summary saved.")
            return redirect(case_route("support:referral", request, case))
    intro = "Ratings, strengths, scores and support tried are added for you. Your notes are never included."
    return render_case_form(request, case, form, title="Referral summary", intro=intro, submit="Save summary")


@role_required(Role.COUNSELLOR)
def referral(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    if not hasattr(case, "referral"):
        return redirect(case_route("support:edit_referral", request, case))
    log.record(request.user, log.Action.VIEWED, log.Kind.REFERRAL_SUMMARY, [case.student_id])
    summary = summary_of(case)
    context = {
        "summary": summary,
        "version": version_of(summary),
        "disclosures": case.disclosures.select_related("by").order_by("pk"),
    }
    return render(request, "casework/support/referral.html", case_context(request, case) | context)


@role_required(Role.COUNSELLOR)
def record_disclosure(request: StaffRequest, case_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    if not hasattr(case, "referral"):
        return redirect(case_route("support:edit_referral", request, case))
    summary = summary_of(case)
    # The referral's page says which version it showed, and so which was printed.
    printed = request.GET.get("version", "")
    version = printed if printed.isdecimal() else version_of(summary)
    form = DisclosureForm(posted(request), initial={"dated": case.student.school.today(), "version": version})
    if form.is_valid():
        with showing_refusal(form):
            documents.record_disclosure(request.user, case, **form.cleaned_data)
            messages.success(request, "Disclosure recorded, with a copy of the summary.")
            return redirect(case_address(request, case))
    return render_case_form(
        request,
        case,
        form,
        "casework/support/disclosure.html",
        title="Record who was given the referral",
        intro="Parents may ask who has seen their child's records, so a copy of the summary below is kept. "
        "An open case becomes Referred.",
        submit="Record disclosure",
        summary=summary,
    )


@role_required(Role.COUNSELLOR)
def disclosed_copy(request: StaffRequest, case_id: int, disclosure_id: int) -> HttpResponse:
    case = counselled_case(request, case_id)
    disclosure = get_object_or_404(case.disclosures.exclude(copy__isnull=True), pk=disclosure_id)
    log.record(request.user, log.Action.VIEWED, log.Kind.REFERRAL_SUMMARY, [case.student_id])
    context = case_context(request, case) | {"disclosure": disclosure, "summary": disclosure.summary}
    return render(request, "casework/support/disclosed_copy.html", context)
