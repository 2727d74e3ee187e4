"""What a request passes before it reaches an endpoint: its token, its rate and the size of its body."""

import re
from typing import IO, Any

from rest_framework import exceptions
from rest_framework.authentication import TokenAuthentication
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.utils import json

from screening.accounts import tokens
from screening.api.errors import TooLarge
from screening.models.accounts import User
from screening.models.api import ApiToken
from screening.refusal import Refused

_LONG_TEXT = re.compile(rb'"[^"]{1048576}')


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        try:
            token = tokens.usable_token(key)
        except Refused as refusal:
            raise exceptions.AuthenticationFailed(str(refusal)) from None
        return token.user, token


class TokenThrottle(BaseThrottle):
    """The framework's own throttles read and then write a cache, so they miscount across processes."""

    def allow_request(self, request: Request, view: Any) -> bool:
        assert isinstance(request.auth, ApiToken)
        self.seconds = tokens.count_request(request.auth)
        return not self.seconds

    def wait(self) -> float:
        return self.seconds


class LimitedJson(BaseParser):
    """JSON, up to the size and the number of values that the endpoint states."""

    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        view = parser_context["view"]
        most = view.most_bytes
        body = stream.read(most + 1)
        if len(body) > most:
            raise TooLarge(f"The body of this request can be at most {most // 2**20} MB.")
        # Parsed, "{}," takes 24 times its size. Every value follows one of these marks, so count them.
        if sum(map(body.count, b",[{")) > view.most_values:
            raise exceptions.ValidationError(view.too_many_values)
        if _LONG_TEXT.search(body):
            raise TooLarge("A text in the body can be at most 1 MB.")
        try:
            return json.loads(body)
        except ValueError as error:
            raise exceptions.ParseError(f"The body is not valid JSON: {error}") from None
        except RecursionError:
            raise exceptions.ParseError("The body is nested too deeply.") from None
