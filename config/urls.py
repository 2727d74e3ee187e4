from django.urls import include, path

from screening.web.access import views as access
from screening.web.health import views as health
from screening.web.home.views import home
from screening.web.setup import address

handler500 = health.server_error

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("", home, name="home"),
    # Routes are tried in order, and most requests are saves of a row.
    path("classes/", include("screening.web.checklists.urls")),
    path("", include("screening.web.casework.progress.rating_urls")),
    path("session/", access.session, name="session"),
    path("session/again/", access.signed_in_again, name="signed_in_again"),
    path("accounts/", include("screening.web.accounts.urls")),
    path("", include("screening.api.urls")),
    path("staff/", include("screening.web.staff.urls")),
    path("manage/", include("screening.web.setup.urls")),
    path("manage/email/", include("screening.web.mail.urls")),
    path("check/<slug:code>/", address.visit, name="visit"),
    path("schools/", include("screening.web.schools.urls")),
    path("schools/", include("screening.web.windows.urls")),
    path("schools/", include("screening.web.consent.urls")),
    path("consent/", include("screening.web.consent.parents.urls")),
    path("schools/", include("screening.web.families.urls")),
    path("privacy/", include("screening.web.privacy.urls")),
    path("privacy/backups/", include("screening.web.backups.urls")),
    path("privacy/log/", include("screening.web.audit.urls")),
    path("rosters/", include("screening.web.imports.rosters.urls")),
    path("rosters/sync/", include("screening.web.imports.sync.urls")),
    path("records/", include("screening.web.imports.past_records.urls")),
    path("model/comparison/", include("screening.web.training.comparison.urls")),
    path("model/", include("screening.web.training.urls")),
    path("", include("screening.web.overview.urls")),
    path("", include("screening.web.casework.urls")),
    path("", include("screening.web.paper.urls")),
    path("", include("screening.web.casework.second_look.urls")),
    path("", include("screening.web.casework.support.urls")),
    path("", include("screening.web.casework.meetings.urls")),
]
