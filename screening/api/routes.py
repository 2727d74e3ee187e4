"""Each endpoint's address under /api/v1/, its route name, and its class in `endpoints`.

Classes are given by name, so that Django REST framework is not imported until the API is first called.
"""

from functools import cache
from typing import Any

from django.utils.module_loading import import_string

ROUTES = [
    ("items/", "items", "scoring.Items"),
    ("score/", "score", "scoring.ScoreOne"),
    ("score/batch/", "score_batch", "scoring.ScoreMany"),
    ("schools/", "schools", "schools.SchoolList"),
    ("schools/<int:id>/", "school", "schools.OneSchool"),
    ("classes/", "classes", "schools.ClassList"),
    ("classes/<int:id>/", "class", "schools.OneClass"),
    ("classes/<int:id>/add-teacher/", "add_teacher", "schools.AddTeacher"),
    ("classes/<int:id>/remove-teacher/", "remove_teacher", "schools.RemoveTeacher"),
    ("classes/<int:id>/close/", "close_class", "schools.CloseClass"),
    ("students/", "students", "students.StudentList"),
    ("students/search/", "find_students", "students.FindStudents"),
    ("students/<int:id>/", "student", "students.OneStudent"),
    ("students/<int:id>/join-class/", "join_class", "students.JoinClass"),
    ("students/<int:id>/leave-class/", "leave_class", "students.LeaveClass"),
    ("students/<int:id>/transfer/", "transfer", "students.Transfer"),
    ("students/<int:id>/leave/", "leave", "students.Leave"),
    ("students/<int:id>/come-back/", "come_back", "students.ComeBack"),
    ("students/<int:id>/merge/", "merge", "students.Merge"),
    ("consent/", "consent", "consent.Consent"),
    ("windows/", "windows", "windows.WindowList"),
    ("windows/<int:id>/", "window", "windows.OneWindow"),
    ("windows/<int:id>/progress/", "progress", "windows.WindowProgress"),
    ("windows/<int:id>/sign-off/", "sign_off", "windows.SignOffClass"),
    ("windows/<int:id>/close/", "close_window", "windows.CloseWindow"),
    ("checklists/", "checklists", "checklists.ChecklistList"),
    ("checklists/<int:id>/", "checklist", "checklists.OneChecklist"),
    ("cases/", "cases", "cases.CaseList"),
    ("cases/<int:id>/", "case", "cases.OneCase"),
    ("cases/<int:id>/notes/", "add_note", "cases.AddNote"),
    ("cases/<int:id>/decide/", "decide", "cases.Decide"),
    ("cases/<int:id>/reopen/", "reopen", "cases.Reopen"),
    ("concerns/", "concerns", "cases.RaiseConcern"),
    ("outcomes/", "outcomes", "outcomes.OutcomeList"),
    ("outcomes/<int:id>/", "outcome", "outcomes.OneOutcome"),
    ("training-runs/", "training_runs", "training.RunList"),
    ("training-runs/<int:id>/", "training_run", "training.OneRun"),
    ("rule-sets/", "rule_sets", "training.RuleSetList"),
    ("rule-sets/<int:id>/", "rule_set", "training.OneRuleSet"),
    ("rule-sets/<int:id>/export/", "export_rule_set", "training.ExportRuleSet"),
    ("rule-sets/<int:id>/activate/", "activate", "training.Activate"),
    ("me/", "me", "staff.Me"),
    ("staff/", "staff", "staff.StaffList"),
]


@cache
def view_of(endpoint: str) -> Any:
    return import_string(f"screening.api.endpoints.{endpoint}").as_view()
