from django.urls import path

from screening.web.consent.parents import views

app_name = "parents"
urlpatterns = [
    path("", views.type_code, name="code"),
    path("<str:key>/", views.question, name="question"),
    path("<str:key>/thanks/", views.thanks, name="thanks"),
]
