from django.urls import path

from screening.privacy import merge_views, views

app_name = "privacy"
urlpatterns = [
    path("", views.home, name="home"),
    path("retention/", views.retention_page, name="retention"),
    path("students/<int:student_id>/", views.record_page, name="record"),
    path("students/<int:student_id>/json/", views.record_json, name="record_json"),
    path("students/<int:student_id>/hold/", views.place_hold, name="hold"),
    path("students/<int:student_id>/lift-hold/", views.lift_hold, name="lift_hold"),
    path("students/<int:student_id>/erase/", views.erase, name="erase"),
    path("students/<int:student_id>/merge/", merge_views.choose_other, name="choose_other"),
    path("students/<int:student_id>/merge/<int:other_id>/", merge_views.merge, name="merge"),
]
