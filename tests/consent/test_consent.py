from datetime import date, timedelta

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from screening.consent.recording import record_consent
from screening.models.consent import ConsentRecord, may_screen_q
from screening.models.schools import Student
from screening.privacy import retention
from screening.refusal import Refused
from screening.training.tally import tally_rows

ANSWERS = [(True, True), (True, False), (False, False)]


@pytest.fixture
def opt_in(world):
    world.school.consent_mode = "opt_in"
    world.school.save()
    return world


def rateable():
    return sorted(Student.objects.filter(may_screen_q()).values_list("given_name", flat=True))


def record(client, route, about, answer, **data):
    return client.post(
        reverse(route, args=[about.pk]), {"answer": answer, "dated": timezone.localdate(), **data}
    )


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(1, 4), st.sampled_from(ANSWERS)), min_size=1, max_size=6))
def test_the_latest_date_holds_and_on_one_day_the_last_entered(world, entered):
    with transaction.atomic():
        for day, answer in entered:
            record_consent(world.admin, [world.student.pk], *answer, dated=date(2025, 9, day))
        world.student.refresh_from_db()
        assert world.student.consent_records.count() == len(entered)
        transaction.set_rollback(True)
    _, expected = sorted(entered, key=lambda each: each[0])[-1]
    assert (world.student.screening_consent, world.student.training_consent) == expected


def test_an_opt_in_child_is_rated_only_between_a_yes_and_its_withdrawal(opt_in, signed_in):
    admin, student = signed_in(opt_in.admin), opt_in.student
    with pytest.raises(Refused, match="no consent"):
        opt_in.rate(student)
    record(admin, "consent:student", student, "both")
    opt_in.rate(student)
    record(admin, "consent:student", student, "no")
    with pytest.raises(Refused, match="no consent"):
        opt_in.rate(student, ["fidgets"])


@pytest.mark.parametrize(("answer", "trained_on"), [("both", 3), ("screening", 2), ("no", 2)])
def test_withdrawal_takes_a_child_out_of_later_training(world, signed_in, answer, trained_on):
    for student in world.students:
        world.rate(student)
    record(signed_in(world.admin), "consent:student", world.student, answer)
    assert sum(row[-1] for row in tally_rows()) == trained_on


def test_an_older_yes_does_not_undo_a_no_and_the_admin_is_told(world, signed_in):
    admin = signed_in(world.admin)
    record(admin, "consent:student", world.student, "no")
    response = record(admin, "consent:student", world.student, "both", dated="2025-01-01")
    assert "later answer still holds" in admin.get(response.url).text
    assert rateable() == ["Ines", "Milo"]


def test_a_future_date_and_training_without_screening_are_refused(world):
    with pytest.raises(Refused, match="future"):
        record_consent(world.admin, [world.student.pk], True, True, timezone.localdate() + timedelta(1))
    with pytest.raises(Refused, match="only with consent"):
        record_consent(world.admin, [world.student.pk], False, True)


def test_a_yes_for_the_rest_of_a_class_spares_those_who_said_no(opt_in, signed_in):
    opt_in.add_student("Outsider", school_class=opt_in.other_class)
    record_consent(opt_in.admin, [opt_in.student.pk], False, False)
    record(signed_in(opt_in.admin), "consent:rest", opt_in.school_class, "both")
    assert rateable() == ["Ines", "Milo"]


def test_a_pasted_list_is_recorded_whole_or_not_at_all(opt_in, signed_in):
    admin = signed_in(opt_in.admin)
    refused = record(admin, "consent:listed", opt_in.school, "both", students="00001\r\n2")
    assert "has the ID “2”" in refused.text and not ConsentRecord.objects.exists()
    record(admin, "consent:listed", opt_in.school, "both", students=" 00001\t\r\n\r\n00002\r\n00001")
    assert rateable() == ["Milo", "Zuri"] and ConsentRecord.objects.count() == 2


def test_the_notice_follows_the_schools_settings(world, signed_in):
    admin, address = signed_in(world.admin), reverse("consent:notice", args=[world.school.pk])
    assert "unless you tell us not to" in admin.get(address).text
    world.school.consent_mode, world.school.teachers_see_results = "opt_in", False
    world.school.save()
    retention.set_years(world.admin, 6)
    text = admin.get(address).text
    for phrase in ("only if you say yes", "Only our counsellors see the result", "6 years after"):
        assert phrase in text


def test_a_leavers_page_does_not_say_that_teachers_may_rate_them(world, signed_in):
    admin, address = signed_in(world.admin), reverse("schools:student", args=[world.student.pk])
    assert "Teachers may rate this student." in admin.get(address).text
    Student.objects.filter(pk=world.student.pk).leave(world.school.today())
    assert "Nobody can rate this student, who has left." in admin.get(address).text
