"""Server-side time of every page in the URLconf, for each role that can open it; then searches and actions.

A route with a parameter that is not known here stops the run, so that none is passed over.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from itertools import count

from benchmarks.sites import fullest_case, open_site, person, site_arguments
from benchmarks.timing import Timings, undone

ROLES = ("teacher1", "counsellor1", "everywhere", "leader", "admin")
QUERIES = {
    "casework:queue": [
        *("page=100000", "owner=nobody", "state=new", "state=known", "state=closed", "overdue=on"),
        *("updated=on", "school=1&school_class=1", "state=new&owner=nobody&priority=2&origin=flag"),
    ],
    "casework:group_results": ["group=class-1", "group=year-Year+3&list=watch"],
    "overview:home": ["school=1"],
    "overview:report": ["school=1"],
}


def routes(patterns: list, prefix: str = "", inherited: tuple = ()) -> Iterator[tuple[str, tuple]]:
    for pattern in patterns:
        parameters = (*inherited, *pattern.pattern.regex.groupindex)
        if hasattr(pattern, "url_patterns"):
            inner = f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix
            yield from routes(pattern.url_patterns, inner, parameters)
        else:
            yield f"{prefix}{pattern.name}", parameters


def addresses() -> dict[str, str]:
    """By route, about the fullest records."""
    from django.urls import get_resolver, reverse

    from screening.accounts.links import make_links
    from screening.casework.second_look import asking
    from screening.casework.support.documents import record_disclosure
    from screening.consent.letters import letters_to_print
    from screening.models.meetings import CaseAction
    from screening.models.rosters import RecordsJob, RosterJob
    from screening.models.training import TrainingRun

    case, counsellor, admin = fullest_case(), person("counsellor1"), person("admin")
    student, run = case.student, TrainingRun.objects.latest("pk")
    action, today = CaseAction.objects.filter(case=case).earliest("pk"), student.school.today()
    (letter,) = letters_to_print(admin, student.school, [student])
    posted_to = ("token_id", "teacher_id", "holiday_id", "last_seen", "score_id", "outcome_id")
    known = dict.fromkeys(["school_id", "class_id", "user_id", "number", *posted_to], 1) | {
        "window_id": case.checklist.window_id,
        "student_id": student.pk,
        "other_id": student.pk + 1,
        "address_id": student.parent_addresses.get().pk,
        "case_id": case.pk,
        "plan_id": case.plan.pk,
        "action_id": action.pk,
        "meeting_id": action.meeting_id,
        "disclosure_id": record_disclosure(
            counsellor, case, "Clinic", "Referral", "written_consent", today
        ).pk,
        "invitation_id": asking.ask_teacher(counsellor, case, "second_teacher", case.checklist.rater).pk,
        "token": asking.make_parent_link(counsellor, case)[1],
        "letter_id": letter.row.pk,
        "wording_id": letter.row.wording_id,
        "key": letter.token,
        "version": run.rule_set_id,
        "run_id": run.pk,
        "job_id": RosterJob.objects.create(by=admin).pk,
        "unit": "week",
        "day": str(today - timedelta(today.weekday())),
        **dict.fromkeys(["provider_id", "code", "digest"], "none"),
    }
    own = {
        "sign_in_link": {"token": make_links([person("teacher2")], timedelta(1))[0].split("/")[-2]},
        "past_records:job": {"job_id": RecordsJob.objects.create(by=counsellor).pk},
    }
    return {
        name: reverse(name, kwargs={each: known[each] for each in parameters} | own.get(name, {}))
        for name, parameters in routes(get_resolver().url_patterns)
        if not {"id", "address"} & set(parameters)  # benchmarks.api times those.
    }


def time_pages(timings: Timings, clients: dict, found: dict[str, str]) -> None:
    unopened: dict[str, list[str]] = defaultdict(list)
    for name, address in found.items():
        if not timings.wanted(name):
            continue
        statuses = set()
        for who, client in clients.items():
            response = client.get(address)
            statuses.add(response.status_code)
            leads_on = who != "anyone" and name in ("home", "casework:next") and response.status_code == 302
            if response.status_code != 200 and not leads_on:
                continue
            statuses.add(200)
            timings.add(name, who, partial(client.get, address, follow=True))
            for query in QUERIES.get(name, []):
                timings.add(f"{name}?{query}"[:55], who, partial(client.get, f"{address}?{query}"))
        if 200 not in statuses and not address.startswith("/api/v1/"):
            reason = "Only posted to" if 405 in statuses else "Redirects, or needs a record in another state"
            unopened[reason].append(name)
    for reason, names in unopened.items():
        print(f"{reason} ({len(names)}): {', '.join(names)}")


def time_searches(timings: Timings, clients: dict, found: dict[str, str]) -> None:
    name = fullest_case().student.name
    counsellors = ["counsellor1", "everywhere"]
    in_log = [{"student": name}, {"staff": "teacher1@district.example"}, {"until": "2020-01-01"}]
    in_log += [{"action": "changed"}, {"action": "erased"}]
    for route, people, searches in [
        ("casework:queue", counsellors, [{"search": name}, {"search": "a"}]),
        ("casework:students", counsellors, [{"search": name}, {"search": "a"}, {"search": "Nobody"}]),
        ("schools:find", ["admin"], [{"text": name}, {"text": "a"}, {"text": "Nobody"}]),
        ("privacy:retention", ["admin"], [{"years": 1}]),
        ("audit:log", [*counsellors, "admin"], in_log),
    ]:
        for who, data in ((who, data) for who in people for data in searches if timings.wanted(route)):
            search = partial(clients[who].post, found[route], data, follow=True)
            search()
            timings.add(f"{route} {data}"[:55], who, search)


def time_saves(timings: Timings, teacher: object) -> None:
    from django.urls import reverse

    from rules.items import KEYS

    case = fullest_case()
    window, goal = case.checklist.window, case.plan.goals.first()
    student = window.checklists.filter(school_class=1, level="no_concern").latest("student").student_id
    row, versions = reverse("checklists:row", args=[1, window.pk, student]), count(1)
    card, cards = reverse("ratings:row", args=["day", window.school.today(), case.student_id]), count()

    def save_row() -> object:
        # Each save changes the level, so that it also opens or withdraws a case.
        version = next(versions)
        return teacher.post(row, {"version": version, "state": "finished", "yes": KEYS * (version % 2)})

    def save_card() -> object:
        version = next(cards)
        return teacher.post(card, {"version": version, "plan": "used", "ratings": f"{goal.pk}:{version % 9}"})

    for name, save in {"save and score a row": save_row, "save a card of ratings": save_card}.items():
        if timings.wanted(name) and save().status_code == 200:
            timings.add(name, "teacher1", save)
        elif timings.wanted(name):
            print(f"{name}: not open today")


def time_bulk_work(timings: Timings, clients: dict, found: dict[str, str]) -> None:
    """Each is one transaction, so on SQLite a teacher's save waits behind it."""
    from django.db.models import F
    from django.http import HttpResponse
    from django.test import override_settings

    from screening.casework import bulk
    from screening.casework.queue import cases_in_queue
    from screening.consent.recording import record_consent
    from screening.models.families import ParentEmail
    from screening.models.totals import FixedTotals
    from screening.privacy.erasure import erase
    from screening.windows.rollover import start_new_year
    from screening.windows.scheduling import close_now

    def time_undone(name: str, who: str, work: Callable) -> None:
        def request() -> object:
            with undone(), override_settings(MAIL_CONFIGURED=True):
                response = work()
            return response if isinstance(response, HttpResponse) else HttpResponse()

        if timings.wanted(name):
            request()
            timings.add(name, who, request, is_bulk=True)

    counsellor = person("everywhere")
    new = dict(cases_in_queue(counsellor, state="new").values_list("pk", "version")[: bulk.MOST_AT_ONCE])
    time_undone(f"ask about {len(new)} cases", "everywhere", partial(bulk.ask, counsellor, new, "impact"))
    time_undone(f"close {len(new)} cases", "everywhere", partial(bulk.decide, counsellor, new, "closed"))
    FixedTotals.objects.update(fixed_on=F("fixed_on") - timedelta(30))
    ParentEmail.objects.filter(student__school=1).delete()
    for route, who, data in [
        ("consent:letters", "admin", {"who": "everyone"}),
        ("families:emails", "admin", {"send": "consent"}),
        ("overview:issue", "everywhere", {}),
        ("training:activate", "admin", {"replacing": 1}),
    ]:
        time_undone(f"post {route}", who, partial(clients[who].post, found[route], data))

    admin, student = person("admin"), fullest_case().student
    everyone = list(student.school.students.values_list("pk", flat=True))

    def turn_the_year() -> None:
        for window in student.school.windows.all():
            close_now(admin, window)
        plan = dict(student.school.classes.values_list("pk", "name"))
        start_new_year(admin, student.school, plan, keep_classes=True, advance_year_groups=True)

    for name, work in {
        "record a school's consent": partial(record_consent, admin, everyone, False, False),
        "start a school's new year": turn_the_year,
        "erase a student": partial(erase, admin, student),
    }.items():
        time_undone(name, "admin", work)


def main() -> None:
    options = site_arguments(__doc__).parse_args()
    open_site(options.site, options.postgresql)
    from django.test import Client

    clients = {who: Client(headers={"host": "localhost"}) for who in ("anyone", *ROLES)}
    for who in ROLES:
        clients[who].force_login(person(who))
    found, timings = addresses(), Timings(options.only, options.calm)
    time_pages(timings, clients, found)
    time_searches(timings, clients, found)
    time_saves(timings, clients["teacher1"])
    time_bulk_work(timings, clients, found)
    print(timings.summary())


if __name__ == "__main__":
    main()
