from django.urls import path

from screening.models.mail import Provider
from screening.web.mail import views

app_name = "mail"
urlpatterns = [
    path("", views.home, name="home"),
    path("choose/", views.choose, name="choose"),
    *(path(f"{each.value}/", views.edit, {"provider": each}, name=each.value) for each in Provider),
    path("off/", views.turn_off, name="off"),
]
