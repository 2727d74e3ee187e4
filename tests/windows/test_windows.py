from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.consent.recording import record_consent
from screening.models.answers import State
from screening.models.mail import QueuedMail
from screening.models.schools import SchoolClass, Teaching
from screening.models.windows import Reminder, SignOff, Window
from screening.refusal import Refused
from screening.windows import reminders, tasks
from screening.windows.progress import classes_covered


def day(offset):
    return timezone.localdate() + timedelta(offset)


@pytest.fixture
def admin(world, signed_in):
    return signed_in(world.admin)


@pytest.fixture
def emailed(world, settings):
    settings.MAIL_CONFIGURED = True
    world.add_student(school_class=world.other_class)
    return lambda: sorted(mail.to.split("@")[0] for mail in QueuedMail.objects.all())


def add(admin, world, opens, closes, **more):
    fields = {"name": "Spring", "opens_on": day(opens), "closes_on": day(closes), "mode": "whole_class"}
    return admin.post(reverse("windows:add", args=[world.school.pk]), {"every_class": True, **fields, **more})


def test_a_window_has_dates_classes_and_a_mode(world, admin):
    assert "before the first day" in add(admin, world, 40, 30).text
    assert "at least one class" in add(admin, world, 30, 40, every_class=False).text
    elsewhere = SchoolClass.objects.create(school=world.other_school, name="1A")
    assert add(admin, world, 30, 40, every_class=False, chosen_classes=[elsewhere.pk]).status_code == 200
    add(admin, world, 30, 40, every_class=False, chosen_classes=[world.other_class.pk], mode="concern_only")
    window = Window.objects.get(name="Spring")
    assert (list(classes_covered(window)), window.mode, window.is_open) == (
        [world.other_class],
        "concern_only",
        False,
    )


def test_teachers_are_not_asked_twice_but_a_window_for_concerns_may_run_alongside(world, admin):
    assert "asked twice" in add(admin, world, 21, 30).text
    assert add(admin, world, 0, 300, mode="concern_only").status_code == 302
    for school_class, status in [
        (world.school_class, 302),
        (world.other_class, 302),
        (world.other_class, 200),
    ]:
        assert (
            add(admin, world, 22, 30, every_class=False, chosen_classes=[school_class.pk]).status_code
            == status
        )


def test_closing_stops_answers_and_a_used_window_cannot_be_deleted(world, admin):
    world.rate(world.student)
    admin.post(reverse("windows:close", args=[world.window.pk]))
    world.window.refresh_from_db()
    with pytest.raises(Refused, match="not open"):
        world.rate(world.students[1])
    assert "cannot be deleted" in admin.post(reverse("windows:delete", args=[world.window.pk])).text


@pytest.mark.parametrize(
    ("closed", "opens", "allowed"), [(-5, -300, True), (-5, 1, False), (-200, -300, False), (-200, 0, False)]
)
def test_a_used_window_can_be_extended_but_not_reused_for_a_new_round(world, admin, closed, opens, allowed):
    world.flag()
    Window.objects.update(opens_on=day(-300), closes_on=day(closed))
    fields = {"name": "Again", "opens_on": day(opens), "closes_on": day(9), "mode": "whole_class"}
    admin.post(reverse("windows:edit", args=[world.window.pk]), {"every_class": True, **fields})
    assert (Window.objects.get().closes_on == day(9)) is allowed


def test_completion_counts_answered_students_who_have_consent(world, admin):
    world.rate(world.students[0], state=State.NOT_KNOWN)
    world.rate(world.students[1], ["fidgets"], State.UNFINISHED)
    record_consent(world.admin, [world.students[2].pk], False, False)
    shown = admin.get(world.window.get_absolute_url()).context
    assert [shown[each] for each in ("answered", "students", "finished", "classes")] == [1, 2, 0, 1]


def test_a_window_with_nobody_to_rate_leads_to_consent(world, admin):
    consent = reverse("consent:school", args=[world.school.pk])
    assert consent not in admin.get(world.window.get_absolute_url()).text
    record_consent(world.admin, [each.pk for each in world.students], False, False)
    assert consent in admin.get(world.window.get_absolute_url()).text


def test_an_admin_is_not_shown_how_many_students_are_of_concern(world, admin):
    Window.objects.update(mode="concern_only")

    def main():
        return admin.get(world.window.get_absolute_url()).text.split("<main")[1]

    before = main()
    world.flag()
    assert main() == before


def test_only_teachers_who_have_not_finished_are_reminded_and_once_a_day(world, admin, emailed):
    for student in world.students:
        world.rate(student)
    world.staff("co_teacher", teaches=world.other_class)
    world.staff("leaver", teaches=world.other_class, is_active=False)
    uninvited = world.staff("uninvited", teaches=world.other_class)
    uninvited.set_unusable_password()
    uninvited.save()
    for _ in range(2):
        admin.post(reverse("windows:remind", args=[world.window.pk]))
    assert emailed() == ["co_teacher", "other_teacher"]


def test_one_email_lists_all_of_a_teachers_classes_and_names_no_child(world, emailed):
    Teaching.objects.create(teacher=world.teacher, school_class=world.other_class)
    world.flag()
    reminders.remind(world.admin, world.window)
    body = QueuedMail.objects.get(to=world.teacher.email).body
    assert "3A: 1 of 3 done" in body and "4B: 0 of 1 done" in body and "Zuri" not in body


def test_for_concerns_only_a_sign_off_is_what_finishes_a_class(world, emailed):
    Window.objects.update(mode="concern_only")
    SignOff.objects.create(window=world.window, school_class=world.school_class, by=world.teacher)
    reminders.remind(world.admin, world.window)
    assert emailed() == ["other_teacher"]


def test_one_reminder_goes_out_by_itself_in_the_last_days(world, emailed):
    tasks.remind_before_closing()
    Window.objects.update(closes_on=day(2), reminds_before_closing=False)
    tasks.remind_before_closing()
    assert emailed() == []
    Window.objects.update(reminds_before_closing=True)
    tasks.remind_before_closing()
    Reminder.objects.update(sent_on=day(-1))
    tasks.remind_before_closing()
    assert emailed() == ["other_teacher", "teacher"]


def test_without_a_mail_server_the_page_gives_the_addresses(world, admin):
    page = admin.post(reverse("windows:remind", args=[world.window.pk]), follow=True).text
    assert "cannot be sent" in page and world.teacher.email in page
    assert not Reminder.objects.exists()
