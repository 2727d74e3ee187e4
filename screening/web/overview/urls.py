from django.urls import path

from screening.web.overview import views

app_name = "overview"
urlpatterns = [
    path("overview/", views.home, name="home"),
    path("report/", views.report, name="report"),
    path("report/issue/", views.issue, name="issue"),
]
