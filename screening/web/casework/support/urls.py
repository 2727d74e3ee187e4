from django.urls import path

from screening.web.casework.support import views

app_name = "support"
urlpatterns = [
    path("cases/<int:case_id>/plan/", views.plan, name="plan"),
    path("cases/<int:case_id>/plan/edit/", views.edit_plan, name="edit_plan"),
    path("cases/<int:case_id>/letter/", views.letter, name="letter"),
    path("cases/<int:case_id>/letter/edit/", views.edit_letter, name="edit_letter"),
    path("cases/<int:case_id>/referral/", views.referral, name="referral"),
    path("cases/<int:case_id>/referral/edit/", views.edit_referral, name="edit_referral"),
    path("cases/<int:case_id>/referral/disclosure/", views.record_disclosure, name="disclosure"),
    path("cases/<int:case_id>/referral/copies/<int:disclosure_id>/", views.disclosed_copy, name="copy"),
    path("classes/plans/<int:plan_id>/", views.shared_plan, name="shared_plan"),
]
