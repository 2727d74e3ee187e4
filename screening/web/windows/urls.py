from django.urls import path

from screening.web.windows.views import new_year, windows

app_name = "windows"
urlpatterns = [
    path("<int:school_id>/windows/", windows.school_windows, name="school"),
    path("<int:school_id>/windows/add/", windows.add_window, name="add"),
    path("<int:school_id>/new-year/", new_year.choose, name="new_year"),
    path("<int:school_id>/new-year/check/", new_year.check, name="check_new_year"),
    path("windows/<int:window_id>/", windows.window_page, name="window"),
    path("windows/<int:window_id>/edit/", windows.edit_window, name="edit"),
    path("windows/<int:window_id>/remind/", windows.remind, name="remind"),
    path("windows/<int:window_id>/close/", windows.close_window, name="close"),
    path("windows/<int:window_id>/reopen/", windows.reopen_window, name="reopen"),
    path("windows/<int:window_id>/delete/", windows.delete_window, name="delete"),
]
