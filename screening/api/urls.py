from typing import Any

from django.urls import include, path
from rest_framework.routers import Route, SimpleRouter

from screening.api import views
from screening.api.endpoints import (
    cases,
    checklists,
    consent,
    goals,
    outcomes,
    progress_ratings,
    schools,
    scoring,
    second_look,
    staff,
    students,
    totals,
    training,
    windows,
)
from screening.web.accounts.views import tokens

app_name = "api"


class Router(SimpleRouter):
    """Names routes "classes", "class" and "add_teacher". The index and OpenAPI's operation ids show them."""

    def get_routes(self, viewset: Any) -> list[Route]:
        prefix = next(prefix for prefix, each, _ in self.registry if each is viewset)
        names = {"list": prefix, "detail": "{basename}"}
        routes = [(each, each.name.removeprefix("{basename}-")) for each in super().get_routes(viewset)]
        return [each._replace(name=names.get(name, name).replace("-", "_")) for each, name in routes]


router = Router(use_regex_path=False)
router.register("items", scoring.ItemViewSet, "item")
router.register("score", scoring.ScoreViewSet, "score")
router.register("schools", schools.SchoolViewSet, "school")
router.register("classes", schools.ClassViewSet, "class")
router.register("students", students.StudentViewSet, "student")
router.register("consent", consent.ConsentViewSet, "consent")
router.register("windows", windows.WindowViewSet, "window")
router.register("checklists", checklists.ChecklistViewSet, "checklist")
router.register("cases", cases.CaseViewSet, "case")
router.register("concerns", cases.ConcernViewSet, "concern")
router.register("full-forms", second_look.FullFormViewSet, "full_form")
router.register("outside-scores", second_look.OutsideScoreViewSet, "outside_score")
router.register("goals", goals.GoalViewSet, "goal")
router.register("progress-ratings", progress_ratings.ProgressRatingViewSet, "progress_rating")
router.register("outcomes", outcomes.OutcomeViewSet, "outcome")
router.register("totals", totals.TotalsViewSet, "fixed_totals")
router.register("training-runs", training.TrainingRunViewSet, "training_run")
router.register("rule-sets", training.RuleSetViewSet, "rule_set")
router.register("me", staff.MeViewSet, "me")
router.register("staff", staff.StaffViewSet, "staff")

urlpatterns = [
    path("accounts/tokens/", tokens.list_tokens, name="tokens"),
    path("accounts/tokens/new/", tokens.new_token, name="new_token"),
    path("accounts/tokens/<int:token_id>/revoke/", tokens.revoke_token, name="revoke_token"),
    path("api/v1/", views.index, {"routes": router.urls}, name="index"),
    path("api/v1/schema/", views.schema, name="schema"),
    path("api/v1/docs/", views.docs, name="docs"),
    path("api/v1/", include(router.urls)),
    path("api/v1/<path:address>", views.NoSuchAddress.as_view(), name="unknown"),
]
