from django.urls import path

from screening.web.paper import printing, typing_in

app_name = "paper"
urlpatterns = [
    path("students/paper/", typing_in.home, name="home"),
    path("paper/classes/<int:class_id>/", printing.class_checklist, name="class"),
    path("paper/schools/<int:school_id>/full-form/", printing.blank_full_form, name="form"),
    path("cases/<int:case_id>/paper/", printing.full_form_of_case, name="case_form"),
    path(
        "students/paper/classes/<int:class_id>/windows/<int:window_id>/",
        typing_in.class_checklist,
        name="type_class",
    ),
    path("cases/<int:case_id>/paper/home/", typing_in.full_form, {"at_home": True}, name="type_home"),
    path("cases/<int:case_id>/paper/school/", typing_in.full_form, {"at_home": False}, name="type_school"),
]
