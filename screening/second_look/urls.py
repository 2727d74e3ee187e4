from django.urls import path

from screening.second_look import rater_views, views
from screening.second_look.models import RaterInvitation

Kind = RaterInvitation.Kind
app_name = "second_look"
urlpatterns = [
    *(
        path(
            f"cases/<int:case_id>/ask/{kind.replace('_', '-')}/",
            views.ask_teacher,
            {"kind": kind},
            name=kind.value,
        )
        for kind in (Kind.IMPACT, Kind.SECOND_TEACHER, Kind.RE_RATING)
    ),
    path("cases/<int:case_id>/ask/parent/", views.make_parent_link, name="parent_link"),
    path("cases/<int:case_id>/explanations/", views.other_explanations, name="explanations"),
    path("cases/<int:case_id>/answers/<slug:key>/set-aside/", views.set_answers_aside, name="set_aside"),
    path("cases/<int:case_id>/answers/<slug:key>/put-back/", views.put_answers_back, name="put_back"),
    path("cases/requests/<int:invitation_id>/revoke/", views.revoke, name="revoke"),
    path("classes/questions/<int:invitation_id>/", rater_views.teacher_questions, name="teacher"),
    path("parent/thanks/", rater_views.thanks, name="thanks"),
    path("parent/<slug:token>/", rater_views.parent_questions, name="parent"),
]
