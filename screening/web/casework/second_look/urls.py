from django.urls import path

from screening.models.second_look import RaterInvitation
from screening.web.casework.second_look.views import all_questions, counsellors, raters, scores

Kind = RaterInvitation.Kind
app_name = "second_look"
urlpatterns = [
    *(
        path(
            f"cases/<int:case_id>/ask/{kind.replace('_', '-')}/",
            counsellors.ask_teacher,
            {"kind": kind},
            name=kind.value,
        )
        for kind in (Kind.IMPACT, Kind.SECOND_TEACHER, Kind.RE_RATING)
    ),
    path("cases/<int:case_id>/ask/all-teachers/", counsellors.ask_all_teachers, name="all_teachers"),
    path("students/<int:student_id>/scores/add/", scores.add_score, name="add_score"),
    path("students/scores/<int:score_id>/remove/", scores.remove_score, name="remove_score"),
    path("cases/<int:case_id>/ask/parent/", counsellors.make_parent_link, name="parent_link"),
    path("cases/<int:case_id>/explanations/", counsellors.other_explanations, name="explanations"),
    path(
        "cases/<int:case_id>/answers/<slug:key>/set-aside/", counsellors.set_answers_aside, name="set_aside"
    ),
    path("cases/<int:case_id>/answers/<slug:key>/put-back/", counsellors.put_answers_back, name="put_back"),
    path("cases/<int:case_id>/answers/<slug:key>/who/", counsellors.rename_parent, name="rename"),
    path("cases/requests/<int:invitation_id>/revoke/", counsellors.revoke, name="revoke"),
    path("classes/questions/", all_questions.all_questions, name="all_questions"),
    path("classes/questions/<int:invitation_id>/", raters.teacher_questions, name="teacher"),
    path("parent/thanks/", raters.thanks, name="thanks"),
    path("parent/<slug:token>/", raters.parent_questions, name="parent"),
]
