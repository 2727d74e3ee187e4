from django.urls import path

from screening.web.imports.sync import views

app_name = "sync"
urlpatterns = [
    path("", views.home, name="home"),
    path("settings/", views.edit_settings, name="settings"),
    path("remove/", views.remove, name="remove"),
    path("previews/<int:run_id>/", views.preview, name="preview"),
    path("imports/<int:job_id>/", views.import_job, name="job"),
]
