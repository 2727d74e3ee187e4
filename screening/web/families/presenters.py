from typing import Any

from django.conf import settings
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.db.models.functions import TruncDate

from screening.consent import emailing
from screening.models.mail import UNDELIVERED, Delivery
from screening.models.schools import BY_FAMILY_NAME, School, Student
from screening.schools.parent_addresses import in_use

MOST_LISTED = 50


def family_details(student: Student) -> dict[str, Any]:
    """For a student's page."""
    language = {"family_language": dict(settings.LANGUAGES).get(student.language)}
    if not student.school.stores_addresses:
        return language
    latest = {each.to: each for each in emailing.consent_emails().filter(student=student).order_by("pk")}
    return language | {
        "addresses": [(each, latest.get(each.address)) for each in student.parent_addresses.all()]
    }


def emails_page(school: School, students: QuerySet[Student]) -> dict[str, Any]:
    emails = emailing.consent_emails().filter(student__in=students)
    same = {"student": OuterRef("student")}
    later = emailing.consent_emails().filter(**same, to=OuterRef("to"), pk__gt=OuterRef("pk"))
    still_used = in_use().filter(**same, address=OuterRef("to"))
    failed = emails.filter(UNDELIVERED, Exists(still_used), ~Exists(later))
    unreachable = students.exclude(Exists(in_use().filter(student=OuterRef("pk"))))
    counts = emails.values_list(TruncDate("queued_at", tzinfo=school.zone), "kind", "delivery")
    sendings: dict[tuple[Any, str], dict[str, int]] = {}
    for day, kind, delivery, count in counts.annotate(Count("pk")):
        sendings.setdefault((day, kind), dict.fromkeys(Delivery.values, 0))[delivery] = count
    return {
        "students": students.count(),
        "unreachable_count": unreachable.count(),
        "unreachable": list(unreachable.order_by(*BY_FAMILY_NAME)[:MOST_LISTED]),
        "due_the_link": emailing.due_the_link(students).count(),
        "due_a_reminder": emailing.due_a_reminder(students).count(),
        "sendings": [
            (day, emailing.Kind(kind).label, sendings[day, kind])
            for day, kind in sorted(sendings, reverse=True)
        ],
        "failed_count": failed.count(),
        "failed": list(failed.select_related("student").order_by("-pk")[:MOST_LISTED]),
    }
