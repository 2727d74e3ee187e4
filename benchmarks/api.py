"""The speed of every operation in the API's schema, with each filter, for each role that may use it.

A change sends the reference's example, and is undone. A batch is scored by a real server on loopback, and
timed from the first byte sent to the last received.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import cache, partial
from http.client import HTTPConnection
from random import Random

from benchmarks.pages import ROLES
from benchmarks.sites import fullest_case, open_site, person, site_arguments
from benchmarks.timing import Timings, undone
from tests.support.servers import free_port

BATCH_TARGET_S = 0.5
# For each kind of filter, values that match much and nothing.
_VALUES = {
    "boolean": ["true", "false"],
    "int64": [1, 999_999_999],
    "date": ["2000-01-01", "2100-01-01"],
    "date-time": ["2000-01-01T00:00Z", "2100-01-01T00:00Z"],
}


@cache
def headers_for(handle: str) -> dict[str, str]:
    from screening.accounts.tokens import make_token

    return {"Authorization": f"Bearer {make_token(person(handle), 'Benchmark', 1, can_change=True)}"}


def time_batches(port: int) -> None:
    from rules.items import ITEMS, PATTERN_COUNT
    from rules.starter import STARTER

    random, headers = Random(1), headers_for("counsellor1") | {"Content-Type": "application/json"}
    for size, spelling in [
        (1, (False, True)),
        (10_000, (False, True)),
        (10_000, ("No", "Yes")),
        (50_000, (0, 1)),
    ]:
        patterns = [random.randrange(PATTERN_COUNT) for _ in range(size)]
        checklists = [{item.key: spelling[bool(each & item.bit)] for item in ITEMS} for each in patterns]
        body, seconds = json.dumps({"checklists": checklists}).encode(), []
        for _ in range(5):
            connection, started = HTTPConnection("127.0.0.1", port), time.perf_counter()
            connection.request("POST", "/api/v1/score/batch/", body, headers)
            received = connection.getresponse().read()
            seconds.append(time.perf_counter() - started)
            connection.close()
        levels = [each["result"]["level"] for each in json.loads(received)["results"]]
        assert levels == [STARTER.score(each).level for each in patterns]
        target = f" (target {BATCH_TARGET_S} s)" if size == 10_000 else ""
        print(
            f"{size:>6,} checklists spelt {json.dumps(spelling):<14}"
            f" median {statistics.median(seconds):.3f} s, first call {seconds[0]:.3f} s{target}"
        )


def time_scoring() -> None:
    port = free_port()
    command = [sys.executable, "manage.py", "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            next(line for line in server.stdout if b"http://" in line)
            time_batches(port)
        finally:
            server.terminate()


def real_ids() -> tuple[dict[str, object], dict[str, int]]:
    """For the fields of a body, and for the `{id}` of each collection."""
    from screening.models.cases import Outcome
    from screening.models.full_form import FullForm, OutsideScore
    from screening.models.progress import ProgressRating
    from screening.models.totals import FixedTotals
    from screening.models.training import TrainingRun

    case, run = fullest_case(), TrainingRun.objects.latest("pk")
    goal, window = case.plan.goals.earliest("pk").pk, case.checklist.window_id
    fields = dict.fromkeys(["school", "school_class", "teacher", "replacing"], 1)
    fields |= {"student": case.student_id, "students": [case.student_id], "window": window, "goal": goal}
    records = {"schools": 1, "classes": 1, "students": case.student_id, "windows": window, "cases": case.pk}
    records |= {"goals": goal, "checklists": case.checklist_id}
    records |= {"training-runs": run.pk, "rule-sets": run.rule_set_id}
    for name, found in {
        "full-forms": FullForm.objects,
        "outside-scores": OutsideScore.objects,
        "outcomes": Outcome.objects,
        "progress-ratings": ProgressRating.objects,
        "totals": FixedTotals.objects.filter(window__school=1),
    }.items():
        records[name] = found.earliest("pk").pk
    return fields | {"owner": person("counsellor1").pk}, records


def queries(operation: dict) -> Iterator[str]:
    yield ""
    for each in operation.get("parameters", []):
        name, kind = each["name"], each["schema"]
        if name == "limit":
            yield "?limit=500"
        elif each["in"] == "query" and name != "cursor":
            for value in kind.get("enum") or _VALUES[kind.get("format", kind["type"])]:
                yield f"?{name}={value}"


def time_operations(timings: Timings, students: int) -> None:
    from django.test import Client

    from screening.api.views import openapi

    clients = {who: Client(headers={"host": "localhost", **headers_for(who)}) for who in ROLES}
    (fields, records), refused = real_ids(), []
    other_fields = {
        "post_checklists": {"version": 1},
        "post_merge": {"student": students},
        "post_join_class": {"school_class": 2},
        "post_transfer": {"school": 2},
    }
    deep = {"students": f"?cursor={students * 9 // 10}", "checklists": f"?cursor={students * 9 // 10}-1"}

    def change(client: Client, method: str, address: str, body: dict) -> object:
        with undone():
            return getattr(client, method)(address, body, content_type="application/json")

    for path, operations in openapi()["paths"].items():
        collection = path.split("/")[3]
        address = path.format(id=records.get(collection))
        for method, operation in operations.items():
            example = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            real = fields | other_fields.get(operation["operationId"], {})
            body = {key: real.get(key, value) for key, value in example.get("example", {}).items()}
            body |= other_fields.get(operation["operationId"], {})
            endings = [*queries(operation)] if method == "get" else [""]
            endings += [deep[collection]] if endings[1:] and collection in deep else []
            name, allowed = f"{method.upper()} {path.removeprefix('/api/v1/')}", False
            for who, client in clients.items() if timings.wanted(name) else ():
                send = client.get if method == "get" else partial(change, client, method, body=body)
                if send(address).status_code < 300:
                    allowed = True
                    for ending in endings:
                        is_bulk = ending == "?limit=500" or (method, collection) == ("post", "rule-sets")
                        timings.add(name + ending, who, partial(send, address + ending), is_bulk)
            refused += [name] * (timings.wanted(name) and not allowed)
    print(f"Refused, since they need a record in another state ({len(refused)}): {', '.join(refused)}")


def main() -> None:
    options = site_arguments(__doc__).parse_args()
    os.environ["HCAD_API_REQUESTS_A_MINUTE"] = "100000"
    open_site(options.site, options.postgresql)
    from screening.models.schools import Student

    timings = Timings(options.only, options.calm)
    time_operations(timings, Student.objects.count())
    print(timings.summary())
    if timings.wanted("batch"):
        time_scoring()


if __name__ == "__main__":
    main()
