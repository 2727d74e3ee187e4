from django.urls import path

from screening.web.casework.meetings import action_views, views

_MEETING = "cases/meetings/<int:meeting_id>/"

app_name = "meetings"
urlpatterns = [
    path("cases/meetings/", views.meetings, name="list"),
    path("cases/meetings/new/", views.pick_cases, name="pick"),
    path(_MEETING, views.meeting_page, name="meeting"),
    path(f"{_MEETING}agenda/", views.agenda, name="agenda"),
    path(f"{_MEETING}day/", views.move, name="move"),
    path(f"{_MEETING}cancel/", views.cancel, name="cancel"),
    path(f"{_MEETING}cases/<int:case_id>/remove/", views.take_off, name="take_off"),
    path(f"{_MEETING}cases/<int:case_id>/action/", action_views.add_action, name="agree_action"),
    path("cases/<int:case_id>/action/", action_views.add_action, name="add_action"),
    path("cases/actions/<int:action_id>/", action_views.change_action, name="change_action"),
    path("cases/actions/<int:action_id>/done/", action_views.mark_action, name="mark_action"),
    path("cases/actions/<int:action_id>/remove/", action_views.remove_action, name="remove_action"),
]
