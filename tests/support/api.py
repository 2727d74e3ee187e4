"""Calling the API as a program would."""

from uuid import uuid4

from django.test import Client

from rules.items import KEYS
from screening.accounts.tokens import make_token


def token_headers(user, can_change=True):
    return {"Authorization": f"Bearer {make_token(user, uuid4().hex, 30, can_change)}"}


def answers(*yes):
    """All 13 answered."""
    return {key: key in yes for key in KEYS}


class Api:
    """Each call checks the status, and gives the response's JSON."""

    def __init__(self, user, can_change=True):
        self.client = Client(headers=token_headers(user, can_change))

    def call(self, method, address, body=None, status=200, key=None):
        address = address if address.startswith("http") else f"/api/v1/{address}"
        sent = {} if body is None else {"data": body, "content_type": "application/json"}
        headers = {"Idempotency-Key": key} if key else {}
        if body is None and method == "post":
            sent = {"data": "", "content_type": "application/json"}
        self.response = getattr(self.client, method)(address, headers=headers, **sent)
        assert self.response.status_code == status, self.response.text
        return self.response.json() if self.response.content else None

    def get(self, address, status=200):
        return self.call("get", address, status=status)

    def post(self, address, body=None, status=200, key=None):
        return self.call("post", address, body, status, key)

    def patch(self, address, body, status=200):
        return self.call("patch", address, body, status)

    def ids(self, address):
        return [each["id"] for each in self.get(address)["results"]]
