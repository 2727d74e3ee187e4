"""A page's language: the reader's saved choice, then their browser's, then their school's."""

from collections.abc import Callable, Sequence
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from screening.languages import Customs, customs, is_english, written_in
from screening.models.accounts import User
from screening.models.schools import School, Student
from screening.web.access import idle
from screening.web.languages.refilling import refill

SWITCH = "switch_language"
EVERY_LANGUAGE = [code for code, _ in settings.LANGUAGES]
_FOR_PROGRAMS = ("/api/", "/healthz")


def language_of_browser(
    request: HttpRequest, offered: Sequence[str] = EVERY_LANGUAGE, usual: str = settings.LANGUAGE_CODE
) -> str:
    """`es-MX` gets `es`. A plain `en` gets the school's own English, if it has one."""
    header = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    for wanted in (request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""), *(tag for tag, q in header if q)):
        if wanted in offered:
            return wanted
        for code in (usual, *offered):
            if code.partition("-")[0] == wanted.partition("-")[0]:
                return code
    return usual


def speak_to_family(request: Any, school: School, student: Student | None = None) -> None:
    """A family's view calls this once it knows whose page it is. The switch then saves their choice."""
    request.languages, request.is_for_family = school.languages, True
    chosen = request.switched_to if request.switched_to in school.languages else ""
    if student and chosen:
        Student.objects.filter(pk=student.pk).update(language=chosen)
        student.language = chosen
    if student and student.language in school.languages:
        chosen = student.language
    language = chosen or language_of_browser(request, school.languages, school.language)
    # The page that thanks them no longer knows who they are.
    if language != language_of_browser(request):
        request.language_to_keep = language
    customs.set(Customs.of(school))
    translation.activate(language)


def sheet_language(request: HttpRequest, usual: str) -> str:
    """What staff print for someone else has a language of its own."""
    asked = request.GET.get("language", "")
    return asked if asked in EVERY_LANGUAGE else usual


def sheet_language_context(request: HttpRequest, usual: str) -> dict[str, Any]:
    """For languages/sheet_language.html."""
    language = sheet_language(request, usual)
    return {
        "sheet_language": language,
        "sheet_languages": settings.LANGUAGES,
        "sheet_is_translated": not is_english(language),
    }


def in_readers_language(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    """`role_required` goes back to English for a page that is not opened as a teacher."""

    def middleware(request: Any) -> HttpResponse:
        request.typed = None
        if request.path.startswith(_FOR_PROGRAMS):
            return get_response(request)
        request.languages, request.is_for_family = EVERY_LANGUAGE, False
        request.switched_to = request.language_to_keep = _take_switch(request)
        with written_in(settings.LANGUAGE_CODE):
            customs.set(idle.customs_of(request))
            saved = request.switched_to or getattr(request.user, "language", "")
            translation.activate(
                saved or language_of_browser(request, EVERY_LANGUAGE, customs.get().language)
            )
            request.language = translation.get_language()
            response = get_response(request)
        if request.switched_to:
            response = _finish_switch(request, response)
        if request.language_to_keep:
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                request.language_to_keep,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware


def _take_switch(request: Any) -> str:
    """The switch posts the page's form, so as to keep what is typed. The view sees a plain GET."""
    if request.method != "POST" or request.content_type not in (
        "application/x-www-form-urlencoded",
        "multipart/form-data",
    ):
        return ""
    if SWITCH not in request.POST:
        return ""
    typed, request.POST, request.method = request.POST, QueryDict(), "GET"
    if typed[SWITCH] not in EVERY_LANGUAGE or request.headers.get("Sec-Fetch-Site") == "cross-site":
        return ""
    request.typed = typed if len(typed) > 1 else None
    return str(typed[SWITCH])


def _finish_switch(request: Any, response: HttpResponse) -> HttpResponse:
    if request.user.is_authenticated and not request.is_for_family:
        User.objects.filter(pk=request.user.pk).update(language=request.switched_to)
    if response.status_code == 405:
        return redirect("home")
    if response.status_code != 200 or response.streaming:
        return response
    if request.typed:
        response.content = refill(response.text, getattr(request, "answers_form", ""), request.typed)
        del response["Content-Length"]
        return response
    again = redirect(request.get_full_path())
    again.cookies = response.cookies
    return again
