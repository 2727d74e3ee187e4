from django.urls import path

from screening.web.staff.views import classes, notices, people, sign_in

app_name = "staff"
urlpatterns = [
    path("", people.staff_list, name="list"),
    path("add/", people.add, name="add"),
    path("invite/", sign_in.invite_all, name="invite_all"),
    path("notices/", notices.notices, name="notices"),
    path("<int:user_id>/", people.person_page, name="person"),
    path("<int:user_id>/edit/", people.edit, name="edit"),
    path("<int:user_id>/leave/", people.leave, name="leave"),
    path("<int:user_id>/bring-back/", people.bring_back, name="bring_back"),
    path("<int:user_id>/classes/", classes.add_classes, name="add_classes"),
    path("<int:user_id>/classes/<int:class_id>/", classes.change_class, name="change_class"),
    path("<int:user_id>/link/", sign_in.new_link, name="new_link"),
    path("<int:user_id>/two-step/", sign_in.reset_two_step, name="reset_two_step"),
    path("<int:user_id>/unlink/", sign_in.unlink, name="unlink"),
    path("<int:user_id>/tokens/<int:token_id>/revoke/", sign_in.revoke_token, name="revoke_token"),
]
