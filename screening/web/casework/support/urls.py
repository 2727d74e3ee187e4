from django.urls import path

from screening.web.casework.support import handover_views, plan_views, views

app_name = "support"
urlpatterns = [
    path("cases/plans/", handover_views.choose_school, name="plans"),
    path("cases/plans/<int:school_id>/", handover_views.school_plans, name="school_plans"),
    path("students/<int:student_id>/plan/", plan_views.start_plan, name="start_plan"),
    path("cases/<int:case_id>/plan/", plan_views.plan, name="plan"),
    path("cases/<int:case_id>/plan/edit/", plan_views.edit_plan, name="edit_plan"),
    path("cases/<int:case_id>/plan/end/", plan_views.end_plan, name="end_plan"),
    path("cases/<int:case_id>/plan/card/", plan_views.card, name="card"),
    path("cases/<int:case_id>/plan/versions/<int:number>/", plan_views.plan_version, name="plan_version"),
    path("cases/<int:case_id>/plan/versions/<int:number>/edit/", plan_views.bring_back, name="bring_back"),
    path("cases/<int:case_id>/letter/", views.letter, name="letter"),
    path("cases/<int:case_id>/letter/edit/", views.edit_letter, name="edit_letter"),
    path("cases/<int:case_id>/referral/", views.referral, name="referral"),
    path("cases/<int:case_id>/referral/edit/", views.edit_referral, name="edit_referral"),
    path("cases/<int:case_id>/referral/disclosure/", views.record_disclosure, name="disclosure"),
    path("cases/<int:case_id>/referral/copies/<int:disclosure_id>/", views.disclosed_copy, name="copy"),
    path("classes/plans/<int:plan_id>/", plan_views.shared_plan, name="shared_plan"),
    path("classes/plans/<int:plan_id>/card/", plan_views.shared_card, name="shared_card"),
]
