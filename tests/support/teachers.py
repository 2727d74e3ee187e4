"""Teachers of the simulated district saving rows over HTTP, as the class page's script does."""

import json
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from random import Random
from urllib.parse import urlencode, urlsplit

from benchmarks.district import CLASS_SIZE, CLASSES_A_SCHOOL, PAST_WINDOWS
from rules.items import ALL_ITEMS, items_in

SAVED_REVISIONS = """
    SELECT student_id, revision.version, revision.yes
    FROM screening_revision revision JOIN screening_checklist checklist ON checklist.id = checklist_id
    WHERE window_id = %s AND school_class_id = %s
"""


class Teacher:
    """Goes round class `number`, which must be even and so still empty, correcting rows once it is full."""

    def __init__(self, number, url, cookies):
        self.class_id = number
        self.window_id = ((number - 1) // CLASSES_A_SCHOOL + 1) * (PAST_WINDOWS + 1)
        self._class_path = f"/classes/{number}/windows/{self.window_id}/"
        self.acknowledged = []
        self.reply = None
        self._students = cycle(range((number - 1) * CLASS_SIZE + 1, number * CLASS_SIZE + 1))
        self._versions, self._random, self._unsaved = {}, Random(number), None
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
        self._headers = {
            "Accept": "application/json",
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": cookies["hcad_csrf"],
        }

    def open_class(self):
        self._connection.request("GET", self._class_path, headers=self._headers)
        response = self._connection.getresponse()
        response.read()
        assert response.status == 200

    def save(self):
        """Send the next row, or again the one that failed. Gives the status, or None without an answer."""
        self._unsaved = student, pattern = self._unsaved or (next(self._students), self._pattern())
        ticks = [item.key for item in items_in(pattern)]
        impact = pattern % 4 if pattern else ""
        row = {"version": self._versions.get(student, 0), "state": "finished", "yes": ticks, "impact": impact}
        path = f"{self._class_path}students/{student}/"
        try:
            self._connection.request("POST", path, urlencode(row, doseq=True).encode(), self._headers)
            response = self._connection.getresponse()
            body = response.read()
        except (OSError, HTTPException):
            self._connection.close()
            return None
        if response.status == 200:
            self.reply, self._unsaved = json.loads(body), None
            self._versions[student] = self.reply["version"]
            self.acknowledged.append((student, self.reply["version"], pattern))
        return response.status

    def stored(self, cursor):
        """The (student, version, pattern) of every row that the database holds for this class."""
        cursor.execute(SAVED_REVISIONS, [self.window_id, self.class_id])
        return set(cursor.fetchall())

    def _pattern(self):
        # About one row in six is flagged, and so also opens a case.
        return self._random.randrange(ALL_ITEMS + 1) if self._random.random() < 0.25 else 0
