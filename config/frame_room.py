"""Room on Python's frame stack for the whole of a request.

CPython 3.11 and 3.12 keep frames in chunks of 16 KB, and give a chunk back to the system as soon as it is
empty. A loop whose calls happen to cross the end of one pays for that on each call, which can add half to a
page's time. A very large frame gets a chunk twice its size, and the frames under it fit in the spare half.
See https://github.com/python/cpython/issues/142183.
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

_Respond = Callable[[HttpRequest], HttpResponseBase]
_SLOTS = 2**14


def with_frame_room(get_response: _Respond) -> _Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        return get_response(request)

    middleware.__code__ = middleware.__code__.replace(co_stacksize=_SLOTS)
    return middleware
