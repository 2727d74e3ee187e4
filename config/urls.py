from django.urls import include, path

from screening.access import views as access
from screening.health import views as health
from screening.pages import views as pages

handler500 = health.server_error

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("", pages.home, name="home"),
    path("session/", access.session, name="session"),
    path("session/again/", access.signed_in_again, name="signed_in_again"),
    path("accounts/", include("screening.accounts.urls")),
    path("", include("screening.api.urls")),
    path("staff/", include("screening.staff.urls")),
    path("manage/", include("screening.setup.urls")),
    path("schools/", include("screening.schools.urls")),
    path("schools/", include("screening.windows.urls")),
    path("schools/", include("screening.consent.urls")),
    path("privacy/", include("screening.privacy.urls")),
    path("privacy/log/", include("screening.audit.urls")),
    path("rosters/", include("screening.rosters.urls")),
    path("records/", include("screening.past_records.urls")),
    path("model/comparison/", include("screening.comparison.urls")),
    path("model/", include("screening.training.urls")),
    path("overview/", include("screening.overview.urls")),
    path("classes/", include("screening.checklists.urls")),
    path("", include("screening.review.urls")),
    path("", include("screening.second_look.urls")),
    path("", include("screening.support.urls")),
]
