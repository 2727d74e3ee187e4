from django.urls import path

from screening.web.imports.past_records import views

app_name = "past_records"
urlpatterns = [
    path("", views.import_past_records, name="upload"),
    path("template/", views.template, name="template"),
    path("imports/<int:job_id>/", views.import_job, name="job"),
    path("export/", views.export_results, name="export"),
]
