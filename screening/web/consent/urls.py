from django.urls import path

from screening.web.consent.views import answers, letters, notice, slips

app_name = "consent"
urlpatterns = [
    path("<int:school_id>/consent/", answers.school_consent, name="school"),
    path("<int:school_id>/consent/list/", answers.listed_consent, name="listed"),
    path("<int:school_id>/consent/letters/", letters.print_letters, name="letters"),
    path("<int:school_id>/consent/birth-date/", letters.birth_date_check, name="birth_date"),
    path("<int:school_id>/consent/notice/", notice.parent_notice, name="notice"),
    path("<int:school_id>/consent/notice/edit/", notice.edit_notice, name="edit_notice"),
    path("consent/wordings/<int:wording_id>/", notice.wording_shown, name="wording"),
    path("consent/letters/<int:letter_id>/cancel/", letters.cancel, name="cancel"),
    path("classes/<int:class_id>/consent/", slips.class_slips, name="class"),
    path("classes/<int:class_id>/consent/rest/", answers.rest_of_class, name="rest"),
    path("students/<int:student_id>/consent/", answers.student_consent, name="student"),
    path("students/<int:student_id>/consent/keep/<int:last_seen>/", answers.keep_no, name="keep_no"),
]
