"""The prepared queries of a save give what the ORM gives."""

from datetime import timedelta

from django.db.models import F

from screening.models.cases import Case
from screening.models.prepared import Prepared, save_prepared


def values(row):
    return {field.name: (type(each := getattr(row, field.attname)), each) for field in row._meta.fields}


def test_rows_are_read_as_the_orm_reads_them_for_each_argument(world):
    @Prepared
    def due(student_id, day):
        cases = Case.objects.select_related("student").annotate(born=F("student__birth_date"))
        return cases.filter(student=student_id, due_on__lte=day)

    for student in world.students:
        case = Case.objects.get(pk=world.flag(student).pk)
        found = due.first(student.pk, case.due_on)
        assert (values(found), values(found.student)) == (values(case), values(case.student))
        assert found.born == student.birth_date
        assert due.all(student.pk, case.due_on - timedelta(1)) == []


def test_rows_are_written_as_the_orm_writes_them(world):
    other, case = world.flag(world.students[1]), Case(student=world.student, explanations={"sleep": "100%"})
    for owner in (None, world.counsellor):
        case.owner = owner
        save_prepared(case)
        stored = Case.objects.get(student=world.student)
        assert all(getattr(stored, each.attname) == getattr(case, each.attname) for each in Case._meta.fields)
    assert values(Case.objects.get(pk=other.pk)) == values(other)
