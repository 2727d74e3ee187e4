from django.urls import path

from screening.web.training.comparison import views

app_name = "comparison"
urlpatterns = [path("", views.home, name="home"), path("start/", views.start, name="start")]
