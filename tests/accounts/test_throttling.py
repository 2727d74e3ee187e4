from datetime import timedelta
from functools import partial

import pytest
from django.test import Client
from django.utils import timezone

from screening.accounts import throttle
from screening.accounts.tasks import forget_expired
from screening.models.accounts import FailedSignIn
from screening.staff.invitations import new_link
from tests.support.signing_in import NEW_PASSWORD, try_password, use_link, who_is
from tests.support.threads import at_once
from tests.support.world import World

LOCKED = "too many wrong tries"
WRONG = "is not right"


def test_guessing_from_any_address_locks_one_account_until_a_reset(world):
    for n in range(10):
        assert WRONG in try_password(world.teacher.email, "a guess", Client(REMOTE_ADDR=f"192.0.2.{n}")).text
    assert LOCKED in try_password(world.teacher.email.upper()).text
    assert who_is(try_password(world.other_teacher.email).client) == world.other_teacher.pk
    use_link(new_link(world.admin, world.teacher))
    assert who_is(try_password(world.teacher.email, NEW_PASSWORD).client) == world.teacher.pk


@pytest.mark.parametrize(
    ("guesser", "neighbour", "elsewhere"),
    [
        ("192.0.2.1", "192.0.2.1", "192.0.2.2"),
        ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"),
        ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"),
    ],
)
def test_guessing_across_accounts_blocks_that_network_for_a_while(world, guesser, neighbour, elsewhere):
    def attempt(address, email=world.teacher.email):
        return try_password(email, client=Client(REMOTE_ADDR=address))

    for _ in range(599):
        throttle.count_failure(guesser)
    assert WRONG in attempt(guesser, "nobody@example.org").text
    forget_expired()
    assert LOCKED in attempt(neighbour).text
    assert who_is(attempt(elsewhere).client) == world.teacher.pk
    FailedSignIn.objects.update(at=timezone.now() - timedelta(minutes=10))
    assert who_is(attempt(neighbour).client) == world.teacher.pk
    forget_expired()
    assert not FailedSignIn.objects.exists()


def test_sixty_teachers_with_typos_sign_in_together_from_one_address(transactional_db):
    world = World()
    teachers = [world.staff(f"teacher{n}") for n in range(60)]

    def sign_in(teacher):
        assert WRONG in try_password(f"x{teacher.email}").text
        assert WRONG in try_password(teacher.email, "a typo").text
        return who_is(try_password(teacher.email).client)

    assert at_once(*(partial(sign_in, teacher) for teacher in teachers)) == [each.pk for each in teachers]
