"""Emailing a parent their link to the full form. The counsellor never sees that link."""

from django.db import transaction
from django.urls import reverse

from screening.access.address import site_address
from screening.casework.second_look.asking import make_parent_link
from screening.casework.second_look.invitations import answerable
from screening.mail.families import queue_links
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.families import ParentEmail
from screening.models.mail import Delivery
from screening.refusal import Refused
from screening.schools.locks import lock_roster
from screening.schools.parent_addresses import in_use


@transaction.atomic
def email_parent_link(counsellor: User, case: Case, address: str, parent_label: str = "") -> None:
    lock_roster()
    if not in_use().filter(student=case.student_id, address=address).exists():
        raise Refused("That address is no longer in use for this student. Nothing was sent.")
    queued = answerable().filter(case=case, email__to=address)
    if queued.exclude(email__delivery__in=[Delivery.DROPPED, Delivery.REFUSED]).exists():
        raise Refused("An unused link has been queued for that address. To send another, revoke it first.")
    invitation, token = make_parent_link(counsellor, case, parent_label)
    email = ParentEmail(
        student=case.student,
        kind=ParentEmail.Kind.SECOND_LOOK,
        to=address,
        invitation=invitation,
        by=counsellor,
    )
    queue_links([(email, site_address() + reverse("second_look:parent", args=[token]))])
