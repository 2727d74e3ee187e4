from django.urls import path

from screening.web.privacy.views import merging, records

app_name = "privacy"
urlpatterns = [
    path("", records.home, name="home"),
    path("retention/", records.retention_page, name="retention"),
    path("students/<int:student_id>/", records.record_page, name="record"),
    path("students/<int:student_id>/json/", records.record_json, name="record_json"),
    path("students/<int:student_id>/hold/", records.place_hold, name="hold"),
    path("students/<int:student_id>/lift-hold/", records.lift_hold, name="lift_hold"),
    path("students/<int:student_id>/erase/", records.erase, name="erase"),
    path("students/<int:student_id>/merge/", merging.choose_other, name="choose_other"),
    path("students/<int:student_id>/merge/<int:other_id>/", merging.merge, name="merge"),
]
