from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.urls import reverse

from screening.accounts import two_step
from screening.models.audit import LogEntry
from screening.staff.invitations import new_link
from tests.support.signing_in import try_password, use_link, who_is
from tests.support.two_step import code_for, turn_on_two_step
from tests.support.world import PASSWORD


def try_code(person, code):
    client = try_password(person.email).client
    assert who_is(client) is None
    return client.post(reverse("mfa_authenticate"), {"code": code}, follow=True)


def gets_in(person, code):
    return who_is(try_code(person, code).client) == person.pk


def test_setting_up_needs_a_right_code_and_stores_nothing_readable(world):
    client, address = try_password(world.teacher.email).client, reverse("mfa_activate_totp")
    secret = client.get(address).context["form"].secret
    assert "not right" in client.post(address, {"code": code_for(secret, 600)}).text
    codes = client.post(address, {"code": code_for(secret)}, follow=True).context["unused_codes"]
    stored = str(
        [
            [each.data for each in Authenticator.objects.all()],
            [*map(Session.get_decoded, Session.objects.all())],
        ]
    )
    assert len(codes) == 10
    assert not any(each in stored for each in (secret, *codes))
    assert LogEntry.objects.filter(by=world.teacher, what="two_step_on").exists()
    assert gets_in(world.teacher, code_for(secret))


def test_each_code_works_once(world):
    recovery_code = turn_on_two_step(world.teacher)[0]
    for code in (code_for(), recovery_code):
        assert gets_in(world.teacher, code)
        assert not gets_in(world.teacher, code)


def test_a_code_may_be_spaced_and_a_phone_a_little_fast(world):
    turn_on_two_step(world.teacher)
    code = code_for(seconds_ahead=25)
    assert gets_in(world.teacher, f"{code[:3]} {code[3:]}")
    assert not gets_in(world.teacher, code_for(seconds_ahead=120))


def test_guessing_codes_is_throttled_across_sign_ins(world):
    turn_on_two_step(world.teacher)
    for _ in range(10):
        try_code(world.teacher, "guess")
    assert "too many wrong tries" in try_code(world.teacher, code_for()).text


def test_a_post_without_a_code_asks_again(world):
    turn_on_two_step(world.teacher)
    page = try_password(world.teacher.email).client.post(reverse("mfa_authenticate"), follow=True)
    assert "Enter your code" in page.text


def test_a_password_reset_does_not_skip_the_second_step(world):
    turn_on_two_step(world.counsellor)
    page = use_link(new_link(world.admin, world.counsellor))
    assert "Enter your code" in page.text
    assert who_is(page.client) is None


def test_an_older_session_must_confirm_before_seeing_codes_or_turning_off(world, signed_in):
    codes, client = turn_on_two_step(world.teacher), signed_in(world.teacher)
    assert codes[0] not in client.get(reverse("mfa_view_recovery_codes"), follow=True).text
    asked = client.post(reverse("mfa_deactivate_totp"))
    assert "not your password" in client.post(asked.url, {"password": "a guess"}).text
    assert two_step.is_on(world.teacher)
    client.post(asked.url, {"password": PASSWORD})
    assert not Authenticator.objects.exists()


def test_new_recovery_codes_replace_the_old(world):
    old = turn_on_two_step(world.teacher)
    client = try_code(world.teacher, code_for()).client
    new = client.post(reverse("mfa_generate_recovery_codes"), follow=True).context["unused_codes"]
    assert not gets_in(world.teacher, old[0])
    assert gets_in(world.teacher, new[0])


def test_it_can_be_required_of_counsellors_and_admins_only(world, settings, signed_in):
    settings.REQUIRE_TWO_STEP = True
    assert signed_in(world.teacher).get(reverse("home")).status_code == 200
    for person, route in ((world.counsellor, "casework:queue"), (world.admin, "staff:list")):
        client = signed_in(person)
        assert client.get(reverse(route)).url == reverse("mfa_activate_totp")
        turn_on_two_step(person)
        assert client.get(reverse(route)).status_code == 200


def test_setting_up_lets_in_no_session_that_began_with_a_password_alone(world, settings, signed_in):
    settings.REQUIRE_TWO_STEP = True
    elsewhere, colleague = try_password(world.counsellor.email).client, signed_in(world.teacher)
    here, address = try_password(world.counsellor.email).client, reverse("mfa_activate_totp")
    here.post(address, {"code": code_for(here.get(address).context["form"].secret)})
    assert here.get(reverse("casework:queue")).status_code == 200
    assert elsewhere.get(reverse("casework:queue")).url.startswith(reverse("account_login"))
    assert who_is(colleague) == world.teacher.pk


def test_someone_who_has_just_used_their_link_goes_straight_to_set_up(world, settings):
    settings.REQUIRE_TWO_STEP = True
    assert "scan this picture" in use_link(new_link(world.admin, world.counsellor)).text


def test_a_form_sent_before_a_required_set_up_is_handed_back_unsaved(world, settings, signed_in):
    settings.REQUIRE_TWO_STEP = True
    page = signed_in(world.admin).post(reverse("staff:add"), {"name": "Typed Name", "email": "a@example.org"})
    assert (page.status_code, "Typed Name" in page.text) == (401, True)
    assert not LogEntry.objects.exists()


def test_an_admin_resets_it_for_someone_who_lost_their_phone(world, signed_in):
    turn_on_two_step(world.counsellor)
    phone = signed_in(world.counsellor)
    signed_in(world.admin).post(reverse("staff:reset_two_step", args=[world.counsellor.pk]))
    assert who_is(phone) is None
    assert who_is(try_password(world.counsellor.email).client) == world.counsellor.pk
    assert LogEntry.objects.filter(by=world.admin, what="two_step_reset").exists()


def test_secrets_follow_a_change_of_secret_key(world, settings):
    codes, old_key = turn_on_two_step(world.teacher), settings.SECRET_KEY
    settings.SECRET_KEY = "another key"
    assert "secret key has changed" in try_code(world.teacher, code_for()).text
    assert two_step.re_encrypt() == (0, [world.teacher])

    settings.SECRET_KEY_FALLBACKS = [old_key]
    assert gets_in(world.teacher, codes[0])
    assert two_step.re_encrypt() == (2, [])

    settings.SECRET_KEY_FALLBACKS = []
    assert gets_in(world.teacher, code_for())
    assert gets_in(world.teacher, codes[1])
    assert not gets_in(world.teacher, codes[0])
