"""A wording as HTML, and a letter with its codes drawn."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby

from django.template.loader import get_template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from screening.access.address import site_address
from screening.access.reach import site_reach
from screening.consent.letters import NewLetter
from screening.consent.replies import slip_number
from screening.languages import written_in
from screening.models.consent import ANSWERS, Wording
from screening.models.schools import School
from screening.web.pages.codes import barcode, qr_code


def notice_html(wording: Wording) -> SafeString:
    parts = ((language, format_html_join("", "{}", zip(_blocks(text)))) for language, text in wording.parts)
    return format_html_join("", '<div class="parent-notice" lang="{}">{}</div>', parts)


def _blocks(text: str) -> Iterator[SafeString]:
    for is_list, lines in groupby(filter(None, map(str.strip, text.splitlines())), lambda it: it[:2] == "- "):
        if is_list:
            yield format_html("<ul>{}</ul>", format_html_join("", "<li>{}</li>", ((it[2:],) for it in lines)))
            continue
        for line in lines:
            yield format_html("<h2>{}</h2>", line[2:]) if line[:2] == "# " else format_html("<p>{}</p>", line)


def printed(school: School, letters: Iterable[NewLetter], classes: Mapping[int, str]) -> Iterator[str]:
    template, notice = get_template("consent/letter.html"), cache(notice_html)
    address, is_reachable = site_address() + reverse("parents:code"), not site_reach().family_obstacle
    for letter in letters:
        student, wording = letter.row.student, letter.row.wording
        assert wording
        online = is_reachable and (student.birth_date or not school.asks_birth_date)
        context = {
            "school": school,
            "student": student,
            "class_name": classes.get(student.pk, ""),
            "notice": notice(wording),
            "can_answer_online": online,
            "address": address.removeprefix("https://").rstrip("/"),
            "code": "-".join(re.findall("....", letter.code)),
            "square": qr_code(letter.link) if online else "",
            "boxes": [(wording.answers[each], barcode(slip_number(letter.row, each))) for each in ANSWERS],
        }
        with written_in(wording.language, school):
            page = template.render(context)
        yield page
