from django.urls import path

from screening.web.setup import views

app_name = "setup"
urlpatterns = [path("", views.home, name="home")]
