"""Tags for language, dates and paper, which every template has without loading them."""

import datetime
import re
from functools import cache
from typing import Any

from django import template
from django.conf import settings
from django.template import Context, defaultfilters
from django.template.base import Parser, Token
from django.templatetags import i18n
from django.utils.html import format_html, json_script
from django.utils.translation import get_language, to_locale
from django.utils.translation.trans_real import DjangoTranslation
from django.views.i18n import JSONCatalog

from rules import wording
from screening import languages
from screening.languages import customs, date_pattern
from screening.models.accounts import User
from screening.models.schools import School
from screening.schools.letterhead import shared_letterhead

register = template.Library()
register.filter(languages.from_library)


class _Remembered(template.Node):
    def __init__(self, node: template.Node) -> None:
        self.node, self.by_language = node, dict[str, str]()

    def render(self, context: Context) -> str:
        language = get_language()
        if language not in self.by_language:
            self.by_language[language] = self.node.render(context)
        return self.by_language[language]


@register.tag
def translate(parser: Parser, token: Token) -> template.Node:
    """Django's own, but fixed text is looked up once. A class page has it hundreds of times."""
    is_fixed = re.fullmatch(r'translate "[^"]*"( context "[^"]*")?', token.contents)
    node = i18n.do_translate(parser, token)
    return _Remembered(node) if is_fixed else node


@register.filter(expects_localtime=True)
def date(value: Any, pattern: str = "") -> str:
    """Django's own, with the day and month in the school's order."""
    if type(value) is datetime.date:
        return languages.written_date(value, pattern)
    return defaultfilters.date(value, date_pattern(pattern) or None)


@register.filter
def listed(words: list[str], joint: str = "and") -> str:
    return languages.listed(words, wording.OR if joint == "or" else wording.AND)


@register.simple_tag
def lang(language: str = "") -> str:
    """For a `lang` attribute."""
    return to_locale(language or get_language()).replace("_", "-")


@register.simple_tag(takes_context=True)
def paper_size(context: Context) -> str:
    school = context.get("school")
    return school.paper if isinstance(school, School) else customs.get().paper


@register.inclusion_tag("schools/letterhead.html")
def printed_letterhead(owner: User | None = None) -> dict[str, Any]:
    """For a sheet that is about no one school: that of its owner's school, or else of them all."""
    schools = [languages.school_of(owner.pk)] if owner else list(School.objects.order_by("name"))
    return {"school": shared_letterhead(schools), "print_only": True}


@register.simple_tag(takes_context=True)
def keeps_answers(context: Context, form_id: str = "answers") -> str:
    """Goes inside the `<form>` tag whose answers the switch must carry over."""
    context["request"].answers_form = form_id
    return format_html('id="{}"', form_id)


@register.inclusion_tag("languages/switch.html", takes_context=True)
def language_switch(context: Context) -> dict[str, Any]:
    request = context.get("request")
    offered = getattr(request, "languages", ())
    return {
        "languages": [(code, name) for code, name in settings.LANGUAGES if code in offered],
        "current": get_language(),
        "form_id": getattr(request, "answers_form", ""),
    }


@register.simple_tag
def script_words() -> str:
    """The catalogue that static/js/words.js reads."""
    return _script_words(get_language())


@cache
def _script_words(language: str) -> str:
    view = JSONCatalog(translation=DjangoTranslation(language, domain="djangojs", localedirs=[]))
    return json_script(
        {english: words for english, words in view.get_catalog().items() if english != words}, "words"
    )
