from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from screening.access import scope
from screening.audit import log
from screening.casework import sampling
from screening.casework.known import known_q
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.pages.form_page import posted, showing_refusal
from screening.web.pages.places import page_asked_for

PAGE_SIZE = 20


@role_required(Role.COUNSELLOR)
def samples(request: StaffRequest) -> HttpResponse:
    windows = (
        sampling.windows_to_sample(request.user)
        .select_related("school")
        .annotate(drawn=Count("sampled_cases"))
    )
    page = page_asked_for(request, windows.order_by("-opens_on", "school__name", "-pk"), PAGE_SIZE)
    return render(request, "casework/samples.html", {"page": page})


@role_required(Role.COUNSELLOR)
def sample(request: StaffRequest, window_id: int) -> HttpResponse:
    window = get_object_or_404(sampling.windows_to_sample(request.user), pk=window_id)
    form = forms.Form(posted(request))
    if form.is_valid():
        with showing_refusal(form):
            sampling.draw_sample(request.user, window)
            messages.success(request, "The sample is drawn. Each has a low-priority case in the queue.")
            return redirect("casework:sample", window.pk)
    drawn = (
        scope.cases_counselled(request.user)
        .filter(sampled_in=window)
        .annotate(is_known=known_q())
        .select_related("student")
        .order_by("pk")
    )
    log.record(request.user, log.Action.VIEWED, log.Kind.RANDOM_SAMPLE, [case.student_id for case in drawn])
    context = {
        "form": form,
        "window": window,
        "cases": drawn,
        "unflagged": sampling.unflagged_in(window).count(),
        "places": sampling.places_left(window),
        "one_in": sampling.ONE_IN,
        "largest": sampling.LARGEST_SAMPLE,
    }
    return render(request, "casework/sample.html", context)
