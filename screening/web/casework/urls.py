from django.urls import path

from screening.web.casework.views import bulk, cases, groups, outcomes, queue, samples, students

app_name = "casework"
urlpatterns = [
    path("cases/", queue.case_queue, name="queue"),
    path("cases/assign/", queue.assign, name="assign"),
    *(
        path(f"cases/{each}/", bulk.act_on_many, {"action": each}, name=f"bulk_{each}")
        for each in bulk.ACTIONS
    ),
    path("cases/digest/", queue.choose_digest, name="digest"),
    path("cases/samples/", samples.samples, name="samples"),
    path("cases/samples/<int:window_id>/", samples.sample, name="sample"),
    path("cases/<int:case_id>/", cases.case_page, name="case"),
    path("cases/<int:case_id>/next/", queue.next_case, name="next"),
    path("cases/<int:case_id>/note/", cases.add_note, name="note"),
    path("cases/<int:case_id>/decision/", cases.decide, name="decide"),
    path("cases/<int:case_id>/handling/", cases.change_handling, name="handling"),
    path("cases/<int:case_id>/carry-on/", cases.carry_on, name="carry_on"),
    path("cases/<int:case_id>/reopen/", cases.reopen, name="reopen"),
    path("cases/<int:case_id>/outcome/", outcomes.record_outcome, name="outcome"),
    path("classes/<int:class_id>/concern/", students.class_concern, name="class_concern"),
    path("students/", students.find_students, name="students"),
    path("students/groups/", groups.group_results, name="group_results"),
    path("students/<int:student_id>/", students.student_page, name="student"),
    path("students/<int:student_id>/outcome/", outcomes.record_diagnosis, name="diagnosis"),
    path("students/<int:student_id>/concern/", students.raise_concern, name="raise_concern"),
    path("students/outcomes/<int:outcome_id>/others/", outcomes.change_other_findings, name="other_findings"),
    path("students/outcomes/<int:outcome_id>/remove/", outcomes.remove_outcome, name="remove_outcome"),
]
