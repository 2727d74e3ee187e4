from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.urls import reverse

from screening.web.access.roles import StaffRequest
from screening.web.pages.form_page import form_page, posted
from screening.web.staff.views.people import PAGE_SIZE


class ReadForm(forms.Form):
    """Names the notices on the page, so that one which came after it was opened stays unread."""

    newest = forms.IntegerField(widget=forms.HiddenInput)
    oldest = forms.IntegerField(widget=forms.HiddenInput)


def notices(request: StaffRequest) -> HttpResponse:
    """For any member of staff: the notice may be that they are no longer a counsellor."""
    own = request.user.notices.all()
    page = Paginator(own, PAGE_SIZE).get_page(request.GET.get("page"))
    unread = [each.pk for each in page if not each.is_read]
    form = ReadForm(posted(request), initial={"newest": unread[0], "oldest": unread[-1]} if unread else {})

    def mark_read() -> str:
        own.filter(pk__gte=form.cleaned_data["oldest"], pk__lte=form.cleaned_data["newest"]).update(
            is_read=True
        )
        return reverse("home")

    return form_page(request, form, mark_read, "staff/notices.html", page=page, unread=unread)
