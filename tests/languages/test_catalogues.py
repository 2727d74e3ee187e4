"""To put a failure here right, run `python -m tests.support.catalogues`, and translate what it lists."""

import gettext
import re
from collections import Counter
from datetime import date
from io import BytesIO

import polib
import pytest
from django.conf import settings
from django.utils import formats, translation

from tests.support.catalogues import DOMAINS, ROOT, locales, path_of, strings_in_source

PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%.|\{\w+\}|<[^>]+>")
each_catalogue = pytest.mark.parametrize("locale, domain", [(a, b) for a in locales() for b in DOMAINS])


@pytest.fixture(scope="module")
def source():
    return strings_in_source()


def keys(catalogue):
    return {(each.msgctxt, each.msgid, each.msgid_plural) for each in catalogue}


@each_catalogue
def test_it_has_exactly_the_strings_of_the_source(locale, domain, source):
    catalogue = polib.pofile(path_of(locale, domain))
    assert keys(catalogue) == keys(source[domain])
    assert [each.msgid for each in catalogue if not each.translated()] == []
    assert "unreviewed" in catalogue.header


@each_catalogue
def test_placeholders_markup_and_plurals_are_whole(locale, domain):
    catalogue = polib.pofile(path_of(locale, domain))
    forms = int(re.search(r"nplurals=(\d)", catalogue.metadata["Plural-Forms"])[1])
    for entry in catalogue:
        assert len(entry.msgstr_plural) == (forms if entry.msgid_plural else 0), entry.msgid
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert Counter(PLACEHOLDER.findall(text)) == Counter(PLACEHOLDER.findall(entry.msgid)), text
            # Templates do not escape a translation, and some stand in attributes.
            assert text.count('"') <= entry.msgid.count('"'), text


@each_catalogue
def test_it_is_compiled(locale, domain):
    def read(binary):
        return gettext.GNUTranslations(BytesIO(binary))._catalog

    path = path_of(locale, domain)
    assert read(path.with_suffix(".mo").read_bytes()) == read(polib.pofile(path).to_binary())


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_numbers_are_never_localised(language):
    with translation.override(language):
        assert [formats.localize(each) for each in (1234567, 1234.5)] == ["1234567", "1234.5"]


def test_scripts_for_teachers_have_no_unmarked_sentence():
    for folder in ("checklist", "ratings", "saving"):
        for path in (ROOT / "static/js" / folder).iterdir():
            code = re.sub(r'//.*|gettext\((\s*"[^"]*",?)+', "", path.read_text())
            assert re.findall(r'["`][A-Z][a-z]+(?: [a-z]|…|\.)[^"`]*', code) == [], path.name


def test_hindi_months_are_spelt_properly():
    with translation.override("hi"):
        assert [formats.date_format(date(2027, n, 1), "F") for n in (9, 11, 12)] == ["सितंबर", "नवंबर", "दिसंबर"]
