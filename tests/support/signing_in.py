"""Signing in through the site's own forms, with the test client."""

import re

from django.test import Client
from django.urls import reverse

from screening.mail.outbox import body_of
from screening.models.mail import QueuedMail
from tests.support.world import PASSWORD

NEW_PASSWORD = "plum kettle harbour"


def try_password(email, password=PASSWORD, client=None):
    """Gives the page that the attempt ends on. Its `.client` carries on from there."""
    return (client or Client()).post(
        reverse("account_login"), {"login": email, "password": password}, follow=True
    )


def who_is(client):
    """The number of the person signed in, or None."""
    response = client.get(reverse("session"), headers={"Accept": "application/json"})
    return response.json().get("user")


def links_in(text):
    return re.findall(r"http://[\w.:]+/accounts/link/[\w-]+/", text)


def link_mailed_to(person):
    [link] = links_in(body_of(QueuedMail.objects.filter(to=person.email).latest("pk")))
    return link


def use_link(link, password=NEW_PASSWORD, **fields):
    return Client().post(link, {"password": password, "password_again": password, **fields}, follow=True)


def works(link):
    return Client().get(link).status_code == 200
