"""Queries behind the staff list and its filters."""

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from screening.access.search import every_word_q
from screening.accounts.standing import standing_q
from screening.models.accounts import Role, SignInLink, User
from screening.models.schools import School, SchoolClass, Teaching


def emailed_links(people: list[User]) -> dict[int, SignInLink]:
    """By person, the unused link that an admin last had emailed to them."""
    links = SignInLink.objects.filter(user__in=people, expires_at__gt=timezone.now()).exclude(delivery="")
    return {link.user_id: link for link in links if link.user_id}


def find_staff(
    search: str = "", role: str = "", standing: str = "", school: School | None = None
) -> QuerySet[User]:
    people = User.objects.filter(standing_q(standing), every_word_q(search, "name", "email"))
    teachings = Teaching.objects.filter(school_class__is_active=True)
    counselling = User.counselled_schools.through.objects.all()
    leading = User.led_schools.through.objects.all()
    if school:
        teachings = teachings.filter(school_class__school=school)
        counselling = counselling.filter(school=school)
        leading = leading.filter(school=school)
    holders: dict[str, Q] = {
        Role.TEACHER: Q(pk__in=teachings.values("teacher")),
        Role.COUNSELLOR: Q(pk__in=counselling.values("user")),
        Role.ADMIN: Q(is_admin=True),
        Role.LEADER: Q(pk__in=leading.values("user")),
    }
    if school:
        people = people.filter(holders[Role.TEACHER] | holders[Role.COUNSELLOR] | holders[Role.LEADER])
    if role:
        people = people.filter(holders[role])
    return people.order_by(Lower("name"), "pk")


def staff_rows(people: list[User]) -> list[tuple[User, int, int, int, SignInLink | None]]:
    """Each person with how many classes they teach, schools they counsel at and lead, and their link."""
    teachings = Teaching.objects.filter(teacher__in=people, school_class__is_active=True)
    counselling = User.counselled_schools.through.objects.filter(user__in=people)
    classes = dict(teachings.values_list("teacher").annotate(Count("pk")))
    schools = dict(counselling.values_list("user").annotate(Count("pk")))
    leading = User.led_schools.through.objects.filter(user__in=people)
    led = dict(leading.values_list("user").annotate(Count("pk")))
    links = emailed_links(people)
    return [
        (each, classes.get(each.pk, 0), schools.get(each.pk, 0), led.get(each.pk, 0), links.get(each.pk))
        for each in people
    ]


def classes_to_offer(person: User, search: str = "", school: School | None = None) -> QuerySet[SchoolClass]:
    classes = SchoolClass.objects.filter(is_active=True).exclude(teachings__teacher=person)
    if school:
        classes = classes.filter(school=school)
    classes = classes.filter(every_word_q(search, "name", "school__name"))
    return classes.select_related("school").order_by("school__name", "name", "pk")
