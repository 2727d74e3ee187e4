from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from screening.models.accounts import Role, User
from screening.models.audit import LogEntry
from screening.models.mail import QueuedMail
from screening.models.schools import SchoolClass, Teaching
from screening.models.second_look import RaterInvitation
from screening.refusal import Refused
from screening.staff import invitations, people, teaching
from tests.support.signing_in import try_password, who_is, works
from tests.support.threads import at_once
from tests.support.world import World


@pytest.fixture
def admin(world, signed_in):
    return signed_in(world.admin)


def at(route, person, *more):
    return reverse(f"staff:{route}", args=[person.pk, *more])


def details(person, **changes):
    return {"name": person.name, "email": person.email, **changes}


def roles_of(person):
    return User.objects.get(pk=person.pk).roles


def changes():
    return [
        entry.summary.split(": ")[-1]
        for entry in LogEntry.objects.filter(parameters__has_key="staff").order_by("pk")
    ]


def test_one_person_is_given_every_role_and_each_change_is_logged(world, admin):
    form = {"name": "Ada", "email": " Ada@Example.org", "is_admin": "on", "schools": [world.school.pk]}
    admin.post(reverse("staff:add"), form | {"led_schools": [world.other_school.pk]})
    ada = User.objects.get(email="ada@example.org")
    admin.post(at("add_classes", ada), {"classes": [world.school_class.pk], "kind": "co_teacher"})
    assert roles_of(ada) == set(Role)
    admin.post(at("change_class", ada, world.school_class.pk), {"kind": "subject_teacher"})
    admin.post(at("change_class", ada, world.school_class.pk), {"remove": ""})
    admin.post(at("edit", ada), details(ada))
    assert roles_of(ada) == set()
    assert changes() == [
        "added",
        "made an admin",
        "made a counsellor at Oak Primary",
        "made a leader at Elm Primary",
        "made co-teacher of 3A, Oak Primary",
        "made subject teacher of 3A, Oak Primary",
        "no longer teaches 3A, Oak Primary",
        "no longer an admin",
        "no longer a counsellor at Oak Primary",
        "no longer a leader at Elm Primary",
    ]
    assert set(LogEntry.objects.values_list("by", flat=True)) == {world.admin.pk}


@pytest.mark.parametrize("kind", Teaching.Kind)
def test_any_kind_of_teacher_reaches_the_class_until_removed(world, signed_in, kind):
    client = signed_in(world.other_teacher)
    address = f"/classes/{world.school_class.pk}/windows/{world.window.pk}/"
    teaching.assign(world.admin, world.other_teacher, [world.school_class], kind)
    assert world.student.family_name in client.get(address).text
    teaching.unassign(world.admin, world.other_teacher, world.school_class)
    assert client.get(address).status_code == 404


def test_an_address_in_use_is_refused_in_any_case(world, admin):
    taken = {"name": "Changed", "email": world.counsellor.email.upper()}
    for address in (reverse("staff:add"), at("edit", world.teacher)):
        assert "has that email address" in admin.post(address, taken).text
    assert not User.objects.filter(name="Changed").exists()
    assert changes() == []


def test_correcting_an_address_cancels_what_was_sent_to_the_wrong_one(world, admin, settings):
    settings.MAIL_CONFIGURED = True
    person = User.objects.create_user("typo@example.org", "Ada")
    link = invitations.new_link(world.admin, person, by_email=True)
    admin.post(at("edit", person), details(person, email="ada@example.org"))
    assert not works(link) and not QueuedMail.objects.exists()
    assert User.objects.get(email="ada@example.org").standing == "not_invited"


def test_a_leaver_loses_every_way_in_and_regains_none_on_return(world, admin, signed_in):
    case = world.flag()
    noticed, dormant = signed_in(world.teacher), signed_in(world.teacher)
    link = invitations.new_link(world.admin, world.teacher)
    admin.post(at("leave", world.teacher))
    assert who_is(noticed) is None and not works(link)
    assert who_is(try_password(world.teacher.email).client) is None
    assert "has left" in admin.post(at("new_link", world.teacher), follow=True).text
    assert "has left" in admin.post(at("edit", world.teacher), details(world.teacher, is_admin="on")).text

    admin.post(at("bring_back", world.teacher))
    assert who_is(dormant) is None and not works(link)
    assert who_is(try_password(world.teacher.email).client) is None
    back = User.objects.get(pk=world.teacher.pk)
    assert (back.standing, back.roles) == ("not_invited", set())
    assert world.student.cases.get() == case and case.checklist.rater == back


def test_a_leavers_open_requests_are_withdrawn_and_no_others(world):
    ask = partial(RaterInvitation.objects.create, case=world.flag(), opens_on=timezone.localdate())
    link = partial(world.student.parent_links.create, expires_at=timezone.now() + timedelta(1))
    ask(kind="parent", asked_by=world.counsellor, link=link(token_hash="a"))
    ask(kind="impact", asked_by=world.other_counsellor, teacher=world.counsellor)
    kept = {
        ask(kind="parent", asked_by=world.other_counsellor, link=link(token_hash="b")),
        ask(kind="impact", asked_by=world.counsellor, teacher=world.teacher),
    }
    people.mark_as_left(world.admin, world.counsellor)
    assert set(RaterInvitation.objects.filter(revoked_at=None)) == kept


def test_the_last_admin_who_can_sign_in_stays(world, admin):
    User.objects.create_user("never-joined@example.org", "Never Joined", is_admin=True)
    assert "only admin" in admin.post(at("edit", world.admin), details(world.admin)).text
    assert "only admin" in admin.post(at("leave", world.admin), follow=True).text
    assert roles_of(world.admin) == {Role.ADMIN}
    world.staff("deputy", is_admin=True)
    assert admin.post(at("edit", world.admin), details(world.admin), follow=True).status_code == 200
    assert roles_of(world.admin) == set()


def test_two_admins_cannot_remove_each_other_at_once(transactional_db):
    world = World()
    deputy = world.staff("deputy", is_admin=True)

    def remove(by, person):
        try:
            people.mark_as_left(by, person)
        except Refused:
            return "refused"
        return "done"

    results = at_once(partial(remove, world.admin, deputy), partial(remove, deputy, world.admin))
    assert sorted(results) == ["done", "refused"]
    assert User.objects.filter(is_admin=True, is_active=True).count() == 1


def test_the_list_is_filtered(world, admin):
    people.mark_as_left(world.admin, world.other_teacher)

    def found(**query):
        return [person.name for person, *_ in admin.get(reverse("staff:list"), query).context["rows"]]

    assert (
        found()
        == found(role="nonsense", school="x", search="\0")
        == ["Admin", "Counsellor", "Other Counsellor", "Teacher"]
    )
    assert found(search="counsellor OTHER") == ["Other Counsellor"]
    assert found(school=world.school.pk) == ["Counsellor", "Teacher"]
    assert found(school=world.school.pk, role="teacher") == ["Teacher"]
    assert found(standing="left") == ["Other Teacher"]
    assert found(search="%") == []


def test_only_current_classes_that_they_lack_are_offered(world, admin):
    ended = SchoolClass.objects.create(school=world.school, name="Last year", is_active=False)
    address = at("add_classes", world.teacher)
    assert list(admin.get(address).context["page"]) == [world.other_class]
    assert "has ended" in admin.post(address, {"classes": [ended.pk], "kind": "co_teacher"}).text


def test_pages_make_as_many_queries_for_many_as_for_few(world, admin):
    addresses = [
        reverse("staff:list"),
        *(at(page, world.teacher) for page in ("person", "add_classes", "edit")),
    ]

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert {admin.get(address).status_code for address in addresses} == {200}
        return len(made)

    queries()
    few = queries()
    for n in range(120):
        school_class = SchoolClass.objects.create(school=world.school, name=f"Class {n}")
        person = world.staff(f"person{n}", teaches=school_class, counsels=world.school)
        if n % 2:
            teaching.assign(person, world.teacher, [school_class], "subject_teacher")
    assert queries() == few
