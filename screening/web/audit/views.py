from django.http import HttpResponse
from django.shortcuts import render

from screening.audit import log
from screening.models.accounts import User
from screening.web.access.roles import Role, StaffRequest, role_required
from screening.web.audit.forms import LogSearchForm
from screening.web.audit.paging import Page, bookmarked, page_of
from screening.web.audit.presenters import lines_of
from screening.web.pages.places import search_terms, searches_by

# In entries, many of which share a line.
PAGE_SIZE = 250
# Each veiled line counts as one entry, and the database has to pass over all the others in it.
ADMINS_PAGE_SIZE = 50


def page_size(reader: User) -> int:
    return ADMINS_PAGE_SIZE if reader.is_admin else PAGE_SIZE


@role_required(Role.ADMIN, Role.COUNSELLOR)
@searches_by("student")
def search_log(request: StaffRequest) -> HttpResponse:
    """Never counts the entries, of which a district has millions."""
    form = LogSearchForm(search_terms(request), reader=request.user)
    page = Page([], None, None)
    if form.is_valid():
        newer = request.GET.get("newer", "")
        start = bookmarked(newer or request.GET.get("older", ""))
        page = page_of(form.entries(), page_size(request.user), start, bool(newer))
        if not start:
            log.record(request.user, log.Action.VIEWED, log.Kind.LOG)
    return render(request, "audit/log.html", {"form": form, "page": page, "lines": lines_of(page.entries)})
