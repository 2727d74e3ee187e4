from django.urls import path

from screening.web.imports.rosters import views

app_name = "rosters"
urlpatterns = [
    path("", views.import_roster, name="upload"),
    path("imports/<int:job_id>/", views.import_job, name="job"),
    path("export/", views.export_roster, name="export"),
    path("template/", views.template, name="template"),
]
