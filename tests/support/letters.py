"""Consent letters, as the office prints them and as a parent answers."""

import re
import subprocess

import zxingcpp
from django.test import Client
from django.urls import reverse
from PIL import Image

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


def codes_in_pdf(pdf, folder):
    """For each sheet, what a camera reads from its QR code and barcodes, from top to bottom."""
    subprocess.run(["pdftoppm", "-r", "200", "-gray", "-", folder / "sheet"], input=pdf, check=True)
    sheets = (zxingcpp.read_barcodes(Image.open(each)) for each in sorted(folder.glob("sheet*")))
    return [[code.text for code in sorted(each, key=lambda it: it.position.top_left.y)] for each in sheets]
