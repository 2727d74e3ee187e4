from django.urls import path

from screening.web.schools.views import classes, languages, letterhead, schools, students

app_name = "schools"
urlpatterns = [
    path("", schools.school_list, name="list"),
    path("add/", schools.add_school, name="add"),
    path("time-zone/", schools.answer_zone_question, name="time_zone"),
    path("<int:school_id>/", schools.school_page, name="school"),
    path("<int:school_id>/settings/", schools.school_settings, name="settings"),
    path("<int:school_id>/letterhead/", letterhead.edit_letterhead, name="letterhead"),
    path("<int:school_id>/languages/", languages.edit_languages, name="languages"),
    path("<int:school_id>/logo/<slug:digest>/", letterhead.logo, name="logo"),
    path("<int:school_id>/delete/", schools.delete_school, name="delete"),
    path("<int:school_id>/add-class/", classes.add_class, name="add_class"),
    path("classes/<int:class_id>/", classes.class_page, name="class"),
    path("classes/<int:class_id>/rename/", classes.rename_class, name="rename_class"),
    path("classes/<int:class_id>/close/", classes.close_class, name="close_class"),
    path("classes/<int:class_id>/teachers/add/", classes.add_teacher, name="add_teacher"),
    path(
        "classes/<int:class_id>/teachers/<int:teacher_id>/remove/",
        classes.remove_teacher,
        name="remove_teacher",
    ),
    path("<int:school_id>/students/", students.school_students, name="students"),
    path("<int:school_id>/students/add/", students.add_student, name="add_student"),
    path("students/", students.find_student, name="find"),
    path("students/<int:student_id>/", students.student_page, name="student"),
    path("students/<int:student_id>/edit/", students.edit_student, name="edit_student"),
    path("students/<int:student_id>/move/", students.move_student, name="move"),
    path("students/<int:student_id>/classes/<int:class_id>/leave/", students.leave_class, name="leave_class"),
    path("students/<int:student_id>/transfer/", students.transfer_student, name="transfer"),
    path("students/<int:student_id>/leave/", students.mark_left, name="leave"),
    path("students/<int:student_id>/return/", students.bring_back, name="return"),
]
