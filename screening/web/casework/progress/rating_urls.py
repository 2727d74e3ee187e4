from django.urls import path

from screening.web.casework.progress import holiday_views, rating_views

_PERIOD = "classes/ratings/<slug:unit>/<slug:day>/"

app_name = "ratings"
urlpatterns = [
    path("classes/ratings/", rating_views.rate, name="rate"),
    path("classes/ratings/reminders/", rating_views.choose_reminders, name="reminders"),
    path(_PERIOD, rating_views.one_period, name="period"),
    path(f"{_PERIOD}versions/", rating_views.versions, name="versions"),
    path(f"{_PERIOD}students/<int:student_id>/", rating_views.one_row, name="row"),
    path("schools/<int:school_id>/holidays/", holiday_views.school_holidays, name="holidays"),
    path("schools/holidays/<int:holiday_id>/remove/", holiday_views.remove_holiday, name="remove_holiday"),
]
