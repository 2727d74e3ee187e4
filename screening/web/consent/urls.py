from django.urls import path

from screening.web.consent import views

app_name = "consent"
urlpatterns = [
    path("<int:school_id>/consent/", views.school_consent, name="school"),
    path("<int:school_id>/consent/list/", views.listed_consent, name="listed"),
    path("<int:school_id>/consent/notice/", views.parent_notice, name="notice"),
    path("classes/<int:class_id>/consent/", views.class_consent, name="class"),
    path("students/<int:student_id>/consent/", views.student_consent, name="student"),
]
