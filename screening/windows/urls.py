from django.urls import path

from screening.windows import new_year_views, views

app_name = "windows"
urlpatterns = [
    path("<int:school_id>/windows/", views.school_windows, name="school"),
    path("<int:school_id>/windows/add/", views.add_window, name="add"),
    path("<int:school_id>/new-year/", new_year_views.choose, name="new_year"),
    path("<int:school_id>/new-year/check/", new_year_views.check, name="check_new_year"),
    path("windows/<int:window_id>/", views.window_page, name="window"),
    path("windows/<int:window_id>/edit/", views.edit_window, name="edit"),
    path("windows/<int:window_id>/remind/", views.remind, name="remind"),
    path("windows/<int:window_id>/close/", views.close_window, name="close"),
    path("windows/<int:window_id>/reopen/", views.reopen_window, name="reopen"),
    path("windows/<int:window_id>/delete/", views.delete_window, name="delete"),
]
