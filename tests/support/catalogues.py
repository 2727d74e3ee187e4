"""Brings the catalogues up to date with the source: `python -m tests.support.catalogues`."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polib

ROOT = Path(__file__).parents[2]
LOCALES = ROOT / "config" / "locale"
DOMAINS = ("django", "djangojs")
_SOURCES = ("config", "rules", "screening", "templates", "static/js")
_EXTRACT = """
import django, django.conf, django.core.management as management
django.conf.settings.configure(LOCALE_PATHS=["found"])
django.setup()
for domain in ("django", "djangojs"):
    management.call_command("makemessages", locale=["xx"], domain=domain, add_location="file", verbosity=0)
"""
_NOTE = "Model-translated and unreviewed: a language model wrote this, and no person has checked it."
# A new language with other plural rules needs its own, from the header of Django's catalogue for it.
_PLURAL_FORMS = {"hi": "nplurals=2; plural=(n > 1);"}
_AMERICAN = {
    "counsellor": "counselor",
    "behaviour": "behavior",
    "organised": "organized",
    "disorganised": "disorganized",
    "practise": "practice",
    "labelled": "labeled",
    "cancelled": "canceled",
    "colour": "color",
    "maths": "math",
    "ticked": "checked",
    "unticked": "unchecked",
    "untick": "uncheck",
    "ticks": "check marks",
    "tick list": "checklist",
    "tick": "check",
    "jumper": "sweater",
    "corridor": "hallway",
    "timetable": "schedule",
    "revision": "studying",
    "a queue": "a line",
    "any queue": "any line",
    "their go": "their turn",
    "drops marks": "loses points",
    "sums": "math",
    "wanders round": "wanders around",
    "in shops": "in stores",
    "a film": "a movie",
    "forgotten your": "forgot your",
    "forgotten password": "forgot password",
    "safeguarding": "child protection",
    "parent or carer": "parent or guardian",
    "yours sincerely": "sincerely",
    "holiday": "school break",
    "at the foot": "at the bottom",
    "carry on": "continue",
    "fill in": "fill out",
    "filled in": "filled out",
}


def locales():
    from config.settings import LANGUAGE_CODE, LANGUAGES

    codes = (code.partition("-") for code, _ in LANGUAGES if code != LANGUAGE_CODE)
    return [f"{language}_{region.upper()}".rstrip("_") for language, _, region in codes]


def path_of(locale, domain):
    return LOCALES / locale / "LC_MESSAGES" / f"{domain}.po"


def strings_in_source():
    """A blank catalogue for each domain, made by Django's own makemessages from a copy of the source."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "found").mkdir()
        for source in _SOURCES:
            skipped = shutil.ignore_patterns("__pycache__", "locale", "migrations")
            shutil.copytree(ROOT / source, Path(folder, source), ignore=skipped)
        subprocess.run([sys.executable, "-I", "-c", _EXTRACT], cwd=folder, check=True)
        return {each: polib.pofile(f"{folder}/found/xx/LC_MESSAGES/{each}.po") for each in DOMAINS}


def american(text):
    def respell(found):
        word = _AMERICAN[found[1].lower()]
        return word.capitalize() if found[1][0].isupper() else word

    return re.sub(rf"(?<!%\()\b({'|'.join(_AMERICAN)})(?=s?\b)", respell, text, flags=re.IGNORECASE)


def update(locale, domain, found):
    """Keeps what is translated, drops what is stale, and guesses nothing but American spelling."""
    path = path_of(locale, domain)
    old = polib.pofile(path) if path.exists() else polib.POFile()
    known = {(each.msgctxt, each.msgid, each.msgid_plural): each for each in old if each.translated()}
    forms = old.metadata.get("Plural-Forms") or _PLURAL_FORMS.get(locale, "nplurals=2; plural=(n != 1);")
    new = polib.POFile(wrapwidth=0)
    new.header = _NOTE
    new.metadata = {"Language": locale, "Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": forms}
    # In a fixed order and without places, so that moving code about changes no catalogue.
    for each in sorted(found, key=lambda entry: (entry.msgid, entry.msgctxt or "")):
        entry = polib.POEntry(
            msgid=each.msgid, msgid_plural=each.msgid_plural, msgctxt=each.msgctxt, comment=each.comment
        )
        draft = american if locale == "en_US" else lambda text: ""
        if before := known.get((each.msgctxt, each.msgid, each.msgid_plural)):
            entry.msgstr, entry.msgstr_plural = before.msgstr, before.msgstr_plural
        elif each.msgid_plural:
            entry.msgstr_plural = {0: draft(each.msgid), 1: draft(each.msgid_plural)}
        else:
            entry.msgstr = draft(each.msgid)
        new.append(entry)
    path.parent.mkdir(parents=True, exist_ok=True)
    new.save(path, newline="\n")
    new.save_as_mofile(path.with_suffix(".mo"))
    return new.untranslated_entries()


if __name__ == "__main__":
    for domain, found in strings_in_source().items():
        for locale in locales():
            for entry in update(locale, domain, found):
                print(f"{locale}/{domain}: {entry.msgid}")
