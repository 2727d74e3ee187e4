"""Consent letters, as the office prints them and as a parent answers."""

import re

from django.test import Client
from django.urls import reverse

from screening.consent.letters import letters_to_print


def letter_for(world, student=None):
    student = student or world.student
    return letters_to_print(world.admin, student.school, [student])[0]


def address_of(letter):
    return reverse("parents:question", args=[letter.token])


def reply(letter, answer, name="Ada Abara", relationship="mother", client=None, **more):
    sent = {"answer": answer, "name": name, "relationship": relationship, **more}
    return (client or Client()).post(address_of(letter), sent, follow=True)


def held(student):
    student.refresh_from_db()
    return student.screening_consent, student.training_consent


def codes_on(page):
    return re.findall(r'class="code">([^<]+)', page.text)
