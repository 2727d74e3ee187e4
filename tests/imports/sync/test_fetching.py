"""Against a service that is slow, busy, broken or changing: the whole roster, or a refusal."""

import random
import time
from email.utils import formatdate

import pytest

from screening.imports.sync import client, credentials, fetching, transport
from screening.imports.sync.fetching import fetch_files
from screening.models.sync import SyncService
from screening.refusal import Refused
from tests.support.one_roster_service import CLIENT_SECRET, ROOTS, Answer, settings_for

pytestmark = pytest.mark.parametrize("service", ["1.1", "1.2"], indirect=True)


def fetch(service, secret=CLIENT_SECRET, progress=lambda share, step: None, **changes):
    stored = SyncService(encrypted_secret=credentials.encrypt(secret), **settings_for(service, **changes))
    return fetch_files(stored, progress)


def refusal(service, **options):
    with pytest.raises(Refused) as raised:
        fetch(service, **options)
    assert "s3cret" not in str(raised.value) and "Asha" not in str(raised.value)
    return str(raised.value)


def test_any_size_of_page_gives_the_same_files_with_or_without_a_total(service):
    whole = fetch(service, address=service.url + ROOTS[service.version] + "/")
    for service.largest_page in (1, 2, 5, 10, 11, 1000):
        for service.sends_total in (True, False):
            assert fetch(service) == whole


def test_parents_deleted_records_and_unused_fields_are_dropped(service):
    service.data["users"]["s0"]["status"] = "tobedeleted"
    text = b"".join(fetch(service).values()).decode()
    assert "Okoye" in text
    assert [
        each for each in ("Guardian", "Rao", "s0", "555-0100", "hunter2", "Nowhere") if each in text
    ] == []


def test_a_token_that_expires_is_replaced(service):
    whole = fetch(service)
    service.asked.clear()
    service.faults["users", 1] = lambda answer: service.tokens.clear()
    assert fetch(service) == whole
    assert service.asked.count("token") == 2


@pytest.mark.parametrize("when", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_it_waits_as_long_as_it_is_asked_to(service, when):
    times = []
    service.faults["users", 1] = lambda _: (
        times.append(time.time()) or Answer(429, {}, {"Retry-After": when()})
    )
    service.faults["users", 2] = lambda _: times.append(time.time())
    assert b"Okoye" in fetch(service)["users.csv"]
    assert times[1] - times[0] > 0.95


@pytest.mark.parametrize(
    "fault",
    [
        Answer(500),
        Answer(429, headers={"Retry-After": "soon"}),
        Answer(body=b'{"users": [', headers={"Content-Length": 900}),
        lambda answer: Answer(body={"users": answer.body["users"][:2]}, headers=answer.headers),
    ],
    ids=["500", "odd wait", "dropped line", "short page"],
)
def test_a_passing_fault_loses_nothing(service, fault):
    whole = fetch(service)
    service.asked.clear()
    service.faults = {("users", 2): fault, ("token", 1): Answer(503)}
    assert fetch(service) == whole


def with_users(change):
    return lambda answer: Answer(body={"users": change(answer.body["users"])}, headers=answer.headers)


@pytest.mark.parametrize(
    ("place", "fault", "words"),
    [
        (("users", None), Answer(500, b"Asha Rao"), "has a fault (HTTP 500)"),
        (("users", None), Answer(429), "(HTTP 429)"),
        (("users", 2), Answer(429, headers={"Retry-After": 301}), "more than 5 minutes"),
        (("users", None), Answer(401), "does not let this client read users"),
        (("demographics", 1), Answer(403), "turn off dates of birth"),
        (("users", 2), Answer(body=b'{"users": [{"givenName": "Asha'), "cut short"),
        (("users", 2), Answer(body=b"<html>Asha</html>"), "not in OneRoster's format"),
        (("users", 2), Answer(body=[]), "not in OneRoster's format"),
        (("users", 2), Answer(body={"users": [{"givenName": "Asha"}]}), "not in OneRoster's format"),
        (("users", 2), with_users(lambda users: []), "went missing"),
        (("users", 2), with_users(lambda users: users[:1]), "counted 11 users, but sent 4"),
        (("users", 2), with_users(lambda users: users[:2] * 2), "repeated"),
        (("users", 2), with_users(lambda users: users[::2]), "repeated"),
        (("users", 2), lambda answer: answer.headers.update({"X-Total-Count": 10}), "changed while"),
        (("users", None), lambda answer: answer.headers.update({"X-Total-Count": 3}), "counted 3 users"),
        (("users", 1), lambda answer: answer.headers.update({"X-Total-Count": 10**7}), "more than 1,000,000"),
        (("classes", 1), Answer(body={"classes": []}, headers={"X-Total-Count": 0}), "empty list of classes"),
        (("token", 1), Answer(body=b"<html>"), "Check the token address"),
        (("token", 1), Answer(body=[1]), "Check the token address"),
        (("token", 1), Answer(body={"access_token": "two\nlines"}), "Check the token address"),
        (("token", 1), Answer(body={"access_token": 5}), "Check the token address"),
    ],
)
def test_a_broken_reply_is_refused(service, place, fault, words):
    service.faults[place] = fault
    assert words in refusal(service)
    assert service.asked.count(place[0]) <= 5


def test_a_list_that_changes_between_pages_never_loses_a_record_unnoticed(service):
    chance, original, refused = random.Random(1), service.data["users"], 0
    for _ in range(12):
        users = service.data["users"] = dict(original)
        gone, new = chance.choice(sorted(users)), chance.choice(["a", "s35", "z"])
        service.asked.clear()
        service.sends_total = chance.random() < 0.5

        def swap(answer, users=users, gone=gone, new=new):
            users[new] = users.pop(gone) | {"sourcedId": new}

        service.faults = {("users", chance.choice([1, 2])): swap}
        try:
            text = fetch(service)["users.csv"].decode()
        except Refused:
            refused += 1
        else:
            assert all(f"\n,{each}," in text for each in original.keys() - {gone, "p0"})
    assert 0 < refused < 12


def test_wrong_settings_say_which(service):
    assert "did not accept the client ID and secret" in refusal(service, secret="s3cret, mistyped")
    assert "Check the token address" in refusal(service, token_address=f"{service.url}/other")
    other = {"1.1": "1.2", "1.2": "1.1"}[service.version]
    assert "address and version" in refusal(service, version=other, scopes=service.scope("roster"))
    assert "secure connection" in refusal(
        service, token_address=f"https://127.0.0.1:{service.server_port}/token"
    )
    service.shares_demographics = False
    assert "refused the scopes" in refusal(service)
    assert "demographics.csv" not in fetch(service, with_demographics=False)


def test_nothing_goes_to_another_address(service, serve, monkeypatch):
    other = serve(service.version)
    monkeypatch.setenv("http_proxy", other.url)
    monkeypatch.setenv("no_proxy", "")
    service.faults["users", None] = lambda answer: answer.headers.update(
        Link=f'<{other.url}/users>; rel="next"'
    )
    assert b"Silva" in fetch(service)["users.csv"]
    for collection in ("token", "orgs"):
        service.faults = {(collection, None): Answer(307, headers={"Location": f"{other.url}/token"})}
        assert "redirects are not followed" in refusal(service)
    assert other.asked == []


@pytest.mark.parametrize(
    ("limit", "value", "pause"),
    [("SILENCE_SECONDS", 0.05, 30), ("REPLY_SECONDS", 0.05, 0.01)],
    ids=["hang", "drip"],
)
def test_a_slow_service_is_given_up_on(service, monkeypatch, limit, value, pause):
    monkeypatch.setattr(transport, limit, value)
    service.faults["token", None] = Answer(body=b" " * 5000, pause=pause)
    assert "did not finish its reply in time" in refusal(service)


@pytest.mark.parametrize(
    ("module", "limit", "value", "words"),
    [
        (transport, "REPLY_MEGABYTES", 0, "more than 0 MB"),
        (transport, "RUN_MINUTES", 0, "more than 0 minutes"),
        (client, "MAX_PAGES", 2, "more than 2 pages"),
        (client, "MAX_RECORDS", 9, "more than 9 enrollments"),
        (fetching, "MOST_BUNDLE_ROWS", 20, "more than 20 records in all"),
        (fetching, "MAX_BYTES", 500, "The roster is larger"),
    ],
)
def test_limits_hold(service, monkeypatch, module, limit, value, words):
    monkeypatch.setattr(module, limit, value)
    service.sends_total = False
    assert words in refusal(service)


def test_the_demo_contacts_nothing(service, settings):
    settings.DEMO = True
    assert "The demo never contacts" in refusal(service)
    assert service.asked == []
