from django.urls import path

from screening.review import case_views, outcome_views, queue_views, sample_views, student_views

app_name = "review"
urlpatterns = [
    path("cases/", queue_views.case_queue, name="queue"),
    path("cases/assign/", queue_views.assign, name="assign"),
    path("cases/digest/", queue_views.choose_digest, name="digest"),
    path("cases/samples/", sample_views.samples, name="samples"),
    path("cases/samples/<int:window_id>/", sample_views.sample, name="sample"),
    path("cases/<int:case_id>/", case_views.case_page, name="case"),
    path("cases/<int:case_id>/note/", case_views.add_note, name="note"),
    path("cases/<int:case_id>/decision/", case_views.decide, name="decide"),
    path("cases/<int:case_id>/handling/", case_views.change_handling, name="handling"),
    path("cases/<int:case_id>/reopen/", case_views.reopen, name="reopen"),
    path("cases/<int:case_id>/outcome/", outcome_views.record_outcome, name="outcome"),
    path("classes/<int:class_id>/concern/", student_views.class_concern, name="class_concern"),
    path("students/", student_views.find_students, name="students"),
    path("students/<int:student_id>/", student_views.student_page, name="student"),
    path("students/<int:student_id>/outcome/", outcome_views.record_diagnosis, name="diagnosis"),
    path("students/<int:student_id>/concern/", student_views.raise_concern, name="raise_concern"),
    path("students/outcomes/<int:outcome_id>/remove/", outcome_views.remove_outcome, name="remove_outcome"),
]
