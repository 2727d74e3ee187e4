from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from screening.web.access.roles import StaffRequest, in_english
from screening.web.pages.form_page import posted, render_form
from screening.web.pages.places import page_asked_for
from screening.web.staff.views.people import PAGE_SIZE


class ReadForm(forms.Form):
    """Names the notices on the page, so that one which came after it was opened stays unread."""

    newest = forms.IntegerField(widget=forms.HiddenInput)
    oldest = forms.IntegerField(widget=forms.HiddenInput)


@in_english
def notices(request: StaffRequest) -> HttpResponse:
    """For any member of staff: the notice may be that they are no longer a counsellor."""
    own = request.user.notices.all()
    page = page_asked_for(request, own, PAGE_SIZE)
    unread = [each.pk for each in page if not each.is_read]
    form = ReadForm(posted(request), initial={"newest": unread[0], "oldest": unread[-1]} if unread else {})
    if form.is_valid():
        shown = own.filter(pk__gte=form.cleaned_data["oldest"], pk__lte=form.cleaned_data["newest"])
        shown.update(is_read=True)
        return redirect("home")
    return render_form(request, form, "staff/notices.html", page=page, unread=unread)
