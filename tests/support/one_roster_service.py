"""A OneRoster 1.1 or 1.2 rostering service on loopback, with OAuth 2 and simulated people."""

import base64
import json
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from django.utils import timezone

CLIENT_ID, CLIENT_SECRET = "hcad:client", "s3cret+of/the:service"
ROOTS = {"1.1": "/ims/oneroster/v1p1", "1.2": "/ims/oneroster/rostering/v1p2"}
COLLECTIONS = ("orgs", "academicSessions", "classes", "enrollments", "users", "demographics")
NAMES = [
    "Asha Rao",
    "Ben Okoye",
    "Cara Lind",
    "Dev Patel",
    "Eli Novak",
    "Fay Moreau",
    "Gus Tanaka",
    "Hana Silva",
]


@dataclass
class Answer:
    status: int = 200
    body: object = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
    # Before each byte of the body.
    pause: float = 0


class OneRosterService(ThreadingHTTPServer):
    """`faults[collection, n]` replaces or alters the nth answer about it: an Answer, or a function of one.

    With None for n, it does so every time. The token endpoint counts as the collection "token".
    """

    def __init__(self, version):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.version, self.url = version, f"http://127.0.0.1:{self.server_port}"
        self.data = {name: {} for name in COLLECTIONS}
        self.faults, self.asked, self.tokens = {}, [], {}
        self.secret, self.largest_page, self.sends_total, self.shares_demographics = (
            CLIENT_SECRET,
            4,
            True,
            True,
        )
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def with_a_school(self):
        """Hill School, with two classes of four students, each with its teacher, and a parent."""
        year = timezone.now().year
        self.put("orgs", "district", name="Hill District", type="district")
        self.put("orgs", "hill", name="Hill School", type="school", parent=self.ref("org", "district"))
        days = {"startDate": f"{year - 1}-08-01", "endDate": f"{year + 1}-08-01"}
        self.put("academicSessions", "year", title="Year", type="schoolYear", schoolYear=str(year), **days)
        for number, title in enumerate(("Robins", "Wrens")):
            self.add_class(f"c{number}", title)
            self.add_user(f"t{number}", f"Tess {title}", "teacher", email=f"{title.lower()}@example.org")
            self.enrol(f"t{number}", f"c{number}", "teacher", primary="true")
        for number, name in enumerate(NAMES):
            self.add_student(f"s{number}", name, f"c{number // 4}", f"{year - 9}-03-{number + 10}")
        self.add_user("p0", "Priya Guardian", "guardian")
        return self

    def put(self, collection, sourced_id, **fields):
        base = {"sourcedId": sourced_id, "status": "active", "dateLastModified": "2026-09-01T08:00:00.000Z"}
        self.data[collection][sourced_id] = base | fields

    def ref(self, kind, sourced_id):
        return {
            "href": f"{self.url}{ROOTS[self.version]}/{kind}s/{sourced_id}",
            "sourcedId": sourced_id,
            "type": kind,
        }

    def add_class(self, sourced_id, title, school="hill"):
        links = {"school": self.ref("org", school), "terms": [self.ref("academicSession", "year")]}
        self.put(
            "classes", sourced_id, title=title, classType="homeroom", course=self.ref("course", "k"), **links
        )

    def add_user(self, sourced_id, name, role, school="hill", **fields):
        org = self.ref("org", school)
        if self.version == "1.1":
            fields |= {"role": role, "orgs": [org]}
        else:
            fields |= {"roles": [{"roleType": "primary", "role": role, "org": org}], "primaryOrg": org}
        given, family = name.split()
        unused = {"phone": "555-0100", "password": "hunter2", "enabledUser": "true", "username": sourced_id}
        self.put("users", sourced_id, givenName=given, familyName=family, **unused, **fields)

    def add_student(self, sourced_id, name, class_id, born="2017-06-01", school="hill"):
        self.add_user(sourced_id, name, "student", school, grades=["03"], identifier=f"N{sourced_id}")
        self.put("demographics", sourced_id, birthDate=born, sex="female", cityOfBirth="Nowhere")
        self.enrol(sourced_id, class_id)

    def enrol(self, user, class_id, role="student", **fields):
        school = self.data["classes"][class_id]["school"]
        links = {"user": self.ref("user", user), "class": self.ref("class", class_id), "school": school}
        self.put("enrollments", f"{user}-{class_id}", role=role, **links, **fields)

    def remove_users(self, *ids):
        for name, records in self.data.items():
            self.data[name] = {
                key: record
                for key, record in records.items()
                if record.get("user", record)["sourcedId"] not in ids
            }

    def scope(self, name):
        return f"https://purl.imsglobal.org/spec/or/v{self.version.replace('.', 'p')}/scope/{name}.readonly"

    def token(self, authorization, form):
        client = base64.b64decode(authorization.removeprefix("Basic ")).decode().split(":")
        if list(map(unquote_plus, client)) != [CLIENT_ID, self.secret]:
            return Answer(401, {"error": "invalid_client", "error_description": f"Not {client}"})
        if form.get("grant_type") != "client_credentials":
            return Answer(400, {"error": "unsupported_grant_type"})
        offered = {"roster", "roster-core", *(["roster-demographics"] if self.shares_demographics else [])}
        scopes = set(form.get("scope", "").split())
        if not scopes or scopes - set(map(self.scope, offered)):
            return Answer(400, {"error": "invalid_scope"})
        self.tokens[token := secrets.token_urlsafe()] = scopes
        return Answer(
            200, {"access_token": token, "token_type": "bearer", "expires_in": 3600, "scope": form["scope"]}
        )

    def page(self, collection, authorization, query):
        if (scopes := self.tokens.get(authorization.removeprefix("Bearer "))) is None:
            return _failure(401, "unauthorisedrequest")
        needed = ["roster-demographics"] if collection == "demographics" else ["roster", "roster-core"]
        if scopes.isdisjoint(map(self.scope, needed)):
            return _failure(403, "forbidden")
        records, offset = self.data[collection], int(query.get("offset", 0))
        limit = min(int(query.get("limit", 100)), self.largest_page)
        keys = sorted(records) if query.get("sort") == "sourcedId" else list(records)
        headers = {"X-Total-Count": len(keys)} if self.sends_total else {}
        if offset + limit < len(keys):
            following = f"{self.url}{ROOTS[self.version]}/{collection}?limit={limit}&offset={offset + limit}"
            headers["Link"] = f'<{following}>; rel="next"'
        return Answer(200, {collection: [records[key] for key in keys[offset : offset + limit]]}, headers)


def _failure(status, code):
    minor = {
        "imsx_codeMinorField": [
            {"imsx_codeMinorFieldName": "TargetEndSystem", "imsx_codeMinorFieldValue": code}
        ]
    }
    return Answer(status, {"imsx_codeMajor": "failure", "imsx_severity": "error", "imsx_CodeMinor": minor})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self._send("token", self.server.token(self.headers.get("Authorization", ""), form))
        else:
            self._send(self.path, _failure(404, "unknownobject"))

    def do_GET(self):
        address = urlsplit(self.path)
        collection = address.path.removeprefix(ROOTS[self.server.version] + "/")
        if collection in COLLECTIONS:
            query = dict(parse_qsl(address.query))
            self._send(collection, self.server.page(collection, self.headers.get("Authorization", ""), query))
        else:
            self._send(collection, _failure(404, "unknownobject"))

    def _send(self, collection, answer):
        service = self.server
        service.asked.append(collection)
        fault = service.faults.get((collection, service.asked.count(collection))) or service.faults.get(
            (collection, None)
        )
        answer = (fault(answer) if callable(fault) else fault) or answer
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        with suppress(ConnectionError):
            self.send_response(answer.status)
            headers = {"Content-Type": "application/json", "Content-Length": len(body)} | answer.headers
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for part in (body[at : at + 1] for at in range(len(body))) if answer.pause else [body]:
                service.stopping.wait(answer.pause)
                self.wfile.write(part)

    def log_message(self, *_):
        pass


def settings_for(service, **changes):
    return {
        "version": service.version,
        "address": service.url,
        "token_address": f"{service.url}/token",
        "client_id": CLIENT_ID,
        "with_demographics": True,
        "scopes": "",
    } | changes
