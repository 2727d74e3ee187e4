"""An OpenID Connect provider on loopback: discovery, authorisation code with PKCE, and signed ID tokens."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_SECRET = "the-client-secret"
_KEY = rsa.generate_private_key(65537, 2048)


class IdentityProvider(ThreadingHTTPServer):
    """Signs in whoever `claims` describes. With `claims = None`, the person cancels.

    `token_answer` replaces the token endpoint's with a body and a status, or is an event to hang on.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims, self.grants, self.token_answer = None, {}, None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, issuer = urlsplit(self.path), self.server.url
        if address.path == "/.well-known/openid-configuration":
            endpoints = {
                "authorization_endpoint": "/authorise",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
            }
            self._json({"issuer": issuer} | {name: issuer + path for name, path in endpoints.items()})
        elif address.path == "/keys":
            self._json({"keys": [jwt.algorithms.RSAAlgorithm.to_jwk(_KEY.public_key(), True) | {"kid": "1"}]})
        elif address.path == "/authorise":
            self._authorise(dict(parse_qsl(address.query)))
        else:
            self.send_error(404)

    def _authorise(self, asked):
        answer = {"error": "access_denied"}
        if self.server.claims is not None:
            answer = {"code": secrets.token_hex()}
            self.server.grants[answer["code"]] = (asked, self.server.claims)
        self.send_response(302)
        self.send_header(
            "Location", f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}"
        )
        self.end_headers()

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if isinstance(self.server.token_answer, threading.Event):
            self.server.token_answer.wait()
            return
        if self.server.token_answer:
            self._json(*self.server.token_answer)
            return
        asked, claims = self.server.grants.pop(sent["code"], ({}, {}))
        proof = base64.urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest())
        expected = (
            asked.get("client_id"),
            CLIENT_SECRET,
            asked.get("redirect_uri"),
            asked.get("code_challenge"),
        )
        if (
            sent["client_id"],
            sent["client_secret"],
            sent["redirect_uri"],
            proof.decode().rstrip("="),
        ) != expected:
            self._json({"error": "invalid_grant"}, 400)
            return
        now = int(time.time())
        token = {"iss": self.server.url, "aud": asked["client_id"], "iat": now, "exp": now + 300, **claims}
        signed = jwt.encode(token, jwt.Key.load(_KEY, "RS256"), "RS256", {"kid": "1"})
        self._json({"access_token": "unused", "id_token": signed})

    def _json(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
