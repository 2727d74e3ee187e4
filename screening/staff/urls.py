from django.urls import path

from screening.staff import class_views, notice_views, sign_in_views, views

app_name = "staff"
urlpatterns = [
    path("", views.staff_list, name="list"),
    path("add/", views.add, name="add"),
    path("invite/", sign_in_views.invite_all, name="invite_all"),
    path("notices/", notice_views.notices, name="notices"),
    path("<int:user_id>/", views.person_page, name="person"),
    path("<int:user_id>/edit/", views.edit, name="edit"),
    path("<int:user_id>/leave/", views.leave, name="leave"),
    path("<int:user_id>/bring-back/", views.bring_back, name="bring_back"),
    path("<int:user_id>/classes/", class_views.add_classes, name="add_classes"),
    path("<int:user_id>/classes/<int:class_id>/", class_views.change_class, name="change_class"),
    path("<int:user_id>/link/", sign_in_views.new_link, name="new_link"),
    path("<int:user_id>/two-step/", sign_in_views.reset_two_step, name="reset_two_step"),
    path("<int:user_id>/unlink/", sign_in_views.unlink, name="unlink"),
    path("<int:user_id>/tokens/<int:token_id>/revoke/", sign_in_views.revoke_token, name="revoke_token"),
]
