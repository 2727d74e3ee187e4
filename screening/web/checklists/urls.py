from django.urls import path

from screening.web.checklists import views

_CLASS = "<int:class_id>/windows/<int:window_id>/"

app_name = "checklists"
urlpatterns = [
    path("", views.my_classes, name="classes"),
    path(_CLASS, views.class_checklist, name="class"),
    path(f"{_CLASS}versions/", views.versions, name="versions"),
    path(f"{_CLASS}students/new/", views.add_student, name="add_student"),
    path(f"{_CLASS}students/<int:student_id>/", views.one_row, name="row"),
    path(f"{_CLASS}students/<int:student_id>/history/", views.history, name="history"),
    path(f"{_CLASS}students/<int:student_id>/consent/", views.parents_yes, name="parents_yes"),
]
