from django.urls import path

from screening.web.backups import views

app_name = "backups"
urlpatterns = [
    path("", views.home, name="home"),
    path("key/", views.new_key, name="new_key"),
    path("key/type/", views.type_key, name="type_key"),
    path("folder/", views.second_folder, name="second_folder"),
]
