from django.urls import path

from screening.web.overview import views

app_name = "overview"
urlpatterns = [path("", views.home, name="home")]
