from django.http import HttpResponse
from django.shortcuts import render

from screening.audit import log
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.audit.forms import LogSearchForm
from screening.web.audit.presenters import lines_of
from screening.web.pages.places import search_terms, searches_by

# In entries, many of which share a line.
PAGE_SIZE = 250


@role_required(Role.ADMIN, Role.COUNSELLOR)
@searches_by("student")
def search_log(request: StaffRequest) -> HttpResponse:
    """Never counts the entries, of which a district has millions."""
    form = LogSearchForm(search_terms(request), reader=request.user)
    entries, page = [], 1
    if form.is_valid():
        page = form.cleaned_data["page"] or 1
        entries = list(form.entries()[(page - 1) * PAGE_SIZE : page * PAGE_SIZE + 1])
        if page == 1:
            log.record(request.user, log.Action.VIEWED, log.Kind.LOG)
    context = {
        "form": form,
        "lines": lines_of(entries[:PAGE_SIZE]),
        "newer": page - 1,
        "older": len(entries) > PAGE_SIZE and page + 1,
    }
    return render(request, "audit/log.html", context)
