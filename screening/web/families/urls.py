from django.urls import path

from screening.web.families import views

app_name = "families"
urlpatterns = [
    path("<int:school_id>/emails/", views.emails, name="emails"),
    path("<int:school_id>/emails/turn-on/", views.turn_on, name="turn_on"),
    path("<int:school_id>/emails/turn-off/", views.turn_off, name="turn_off"),
    path("students/<int:student_id>/language/", views.set_language, name="language"),
    path("students/<int:student_id>/addresses/add/", views.add_address, name="add"),
    path("students/<int:student_id>/addresses/<int:address_id>/", views.change_address, name="change"),
]
