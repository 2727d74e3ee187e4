from django.urls import path

from screening.web.setup import address, views

app_name = "setup"
urlpatterns = [
    path("", views.home, name="home"),
    path("address/", address.address, name="address"),
    path("address/vouch/", address.vouch, name="vouch"),
]
