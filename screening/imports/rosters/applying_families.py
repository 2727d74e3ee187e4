"""Writing a plan's changes to parents' addresses and families' languages."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import F

from screening.imports.rosters.planning.plan import StudentChange
from screening.imports.rosters.progress import batches
from screening.models.bulk import insert_rows
from screening.models.families import ParentAddress
from screening.models.schools import Student
from screening.schools import parent_addresses


def save_families(saved: Mapping[int, StudentChange]) -> None:
    """`saved` goes by the student's key. Each student is at their new school already."""
    new = [(pk, address) for pk, change in saved.items() for address in change.new_addresses]
    insert_rows(ParentAddress, ["student_id", "address"], new, state=ParentAddress.State.ROSTER.value)
    losing = [pk for pk, change in saved.items() if change.old_addresses]
    for _, some in batches(losing, ""):
        stored = ParentAddress.objects.filter(student__in=some).values_list("pk", "student", "address")
        gone = [pk for pk, student, address in stored if address in saved[student].old_addresses]
        ParentAddress.objects.filter(pk__in=gone).delete()
    if losing:
        parent_addresses.take_back_from_former_addresses()
    if any(change.changes_school for change in saved.values()):
        parent_addresses.delete_where_not_stored()

    by_language = defaultdict(list)
    for pk, change in saved.items():
        if change.language is not None:
            by_language[change.language].append(pk)
    for language, pks in by_language.items():
        for _, some in batches(pks, ""):
            students = Student.objects.filter(pk__in=some)
            students.filter(language=F("roster_language")).update(language=language)
            students.update(roster_language=language)
