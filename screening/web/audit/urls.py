from django.urls import path

from screening.web.audit import views

app_name = "audit"
urlpatterns = [path("", views.search_log, name="log")]
