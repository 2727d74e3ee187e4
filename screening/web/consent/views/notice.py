from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from screening.consent import notice
from screening.models.consent import Wording
from screening.models.schools import School
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.consent.forms import NoticeForm
from screening.web.consent.presenters import notice_html
from screening.web.pages.form_page import posted, render_form, showing_refusal


@role_required(Role.ADMIN)
def parent_notice(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    language = request.GET.get("language", "")
    wording = notice.wording_now(school, language if language in school.languages else school.language)
    answers = Count("answers_given", filter=Q(answers_given__undone_at=None))
    context = {
        "school": school,
        "wording": wording,
        "notice": notice_html(wording),
        "languages": [(code, name) for code, name in settings.LANGUAGES if code in school.languages],
        "untranslated": [name for name, in_use, *_ in NoticeForm(school=school).translations() if not in_use],
        "versions": school.notice_versions.select_related("by").order_by("-number"),
        "answered": school.wordings.annotate(count=answers).filter(count__gt=0).order_by("-pk"),
    }
    return render(request, "consent/notice.html", context)


@role_required(Role.ADMIN)
def edit_notice(request: StaffRequest, school_id: int) -> HttpResponse:
    school = get_object_or_404(School, pk=school_id)
    form = NoticeForm(posted(request), school=school)
    if form.is_valid():
        with showing_refusal(form):
            texts = {} if "standard" in request.POST else form.texts()
            notice.save_notice(request.user, school, texts, form.cleaned_data["version"])
            messages.success(request, "The notice is saved. Answers that were already given still hold.")
            return redirect("consent:notice", school_id)
    return render_form(request, form, "consent/edit_notice.html", school=school)


@role_required(Role.ADMIN)
def wording_shown(request: StaffRequest, wording_id: int) -> HttpResponse:
    wording = get_object_or_404(Wording, pk=wording_id)
    return render(request, "consent/wording.html", {"wording": wording, "notice": notice_html(wording)})
